package org.urlonce.settings;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.UsageException;

/**
 * The fields that a job looks at beside the key.
 *
 * @param sums those that are added up
 * @param where those that decide whether a record is looked at
 * @param rank the one whose value ranks a record, or nothing
 * @param decimal the decimal mark of numbers in text, or null if the job does not say
 */
public record Fields(
    List<String> sums, List<Condition> where, String rank, @Nullable Character decimal)
    implements Serializable {
  public static final Fields NONE = new Fields(List.of(), List.of(), "", null);

  /** The most sums and conditions together. */
  private static final int MOST = 60;

  public Fields {
    sums = List.copyOf(sums);
    where = List.copyOf(where);
    if (sums.stream().anyMatch(String::isBlank) || Set.copyOf(sums).size() < sums.size()) {
      throw new UsageException("each --sum needs a column or field of its own");
    } else if (sums.size() + where.size() > MOST) {
      throw new UsageException("--sum and --where may be given " + MOST + " times at most");
    } else if (decimal != null && decimal != '.' && decimal != ',') {
      throw new UsageException("--decimal takes a point or a comma");
    } else if (decimal != null
        && sums.isEmpty()
        && rank.isEmpty()
        && where.stream().allMatch(each -> each.test() == Condition.Test.MATCHES)) {
      throw new UsageException(
          "--decimal says how numbers are read, so it needs --sum, --where, or --keep with a field");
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

  /**
   * The condition on the field with this index in {@link #names}, or null if it is for another
   * option.
   */
  public @Nullable Condition conditionAt(int index) {
    int own = index - sums.size();
    return own >= 0 && own < where.size() ? where.get(own) : null;
  }

  /** Whether it matters how large the values are of the field with this index in {@link #names}. */
  public boolean measures(int index) {
    Condition condition = conditionAt(index);
    return condition == null || condition.test().orders();
  }

  public boolean isEmpty() {
    return sums.isEmpty() && where.isEmpty() && rank.isEmpty();
  }

  /** The name of an option that has asked for one of the fields, for a message. */
  public String option() {
    return !where.isEmpty() ? "--where" : !sums.isEmpty() ? "--sum" : "--keep with a field";
  }
}
