package org.urlonce.settings;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.urlonce.UsageException;

/**
 * The fields that a job looks at beside the key.
 *
 * @param sums those that are added up
 * @param where those that decide whether a record is looked at
 * @param rank the one whose value ranks a record, or nothing
 */
public record Fields(List<String> sums, List<Condition> where, String rank)
    implements Serializable {
  public static final Fields NONE = new Fields(List.of(), List.of(), "");

  /**
   * The most sums and conditions together, since the fields that a record has are noted in the bits
   * of one word.
   */
  private static final int MOST = 60;

  public Fields {
    sums = List.copyOf(sums);
    where = List.copyOf(where);
    if (sums.stream().anyMatch(String::isBlank) || Set.copyOf(sums).size() < sums.size()) {
      throw new UsageException("each --sum needs a column or field of its own");
    } else if (sums.size() + where.size() > MOST) {
      throw new UsageException("--sum and --where may be given " + MOST + " times at most");
    }
  }

  /** The fields' names: first the sums, then the conditions, then the rank. */
  public List<String> names() {
    List<String> names = new ArrayList<>(sums);
    where.forEach(condition -> names.add(condition.field()));
    if (!rank.isEmpty()) {
      names.add(rank);
    }
    return names;
  }

  /** The fields that are looked for in each record: those of a key, and then these. */
  public List<String> after(List<String> key) {
    return Stream.concat(key.stream(), names().stream()).toList();
  }

  public boolean isEmpty() {
    return sums.isEmpty() && where.isEmpty() && rank.isEmpty();
  }

  /** The name of an option that has asked for one of the fields, for a message. */
  public String option() {
    return !where.isEmpty() ? "--where" : !sums.isEmpty() ? "--sum" : "--keep with a field";
  }
}
