package org.urlonce.decide;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.urlonce.Keep;
import org.urlonce.Only;
import org.urlonce.Order;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Selection;
import org.urlonce.settings.Writing;

/** What a job may ask of a method, beyond the first occurrence of each key in input order. */
public enum Need {
  LAST("--keep last"),
  RANK("--keep shortest, max or min"),
  LIMIT("--max-per-key"),
  COUNTS("--count"),
  SUMS("--sum"),
  MANY_SUMS("three of --sum and --keep shortest, max or min"),
  ONLY("--only"),
  LISTS("--exclude or --intersect"),
  HISTORY("--seen"),
  SORTED("--sort"),
  DUPLICATES("--duplicates or --removed");

  private final String option;

  Need(String option) {
    this.option = option;
  }

  public static Set<Need> of(JobSettings job) {
    Selection selection = job.selection();
    Writing writing = job.writing();
    Set<Need> needs = EnumSet.noneOf(Need.class);
    for (Need need : values()) {
      boolean asked =
          switch (need) {
            case LAST -> selection.keep().rank() == Keep.Rank.LAST;
            case RANK -> selection.keep().looksAtRecords();
            case LIMIT -> selection.limit() > 1;
            case COUNTS -> writing.count() || writing.order().equals(Order.COUNT);
            case SUMS -> !job.parsing().fields().sums().isEmpty();
            case MANY_SUMS ->
                job.parsing().fields().sums().size() + (selection.keep().looksAtRecords() ? 1 : 0)
                    > FingerprintWriter.MOST_SUMS_AND_RANKS;
            case ONLY -> selection.only() != Only.ALL;
            case LISTS -> selection.hasLists();
            case HISTORY -> selection.history() != null;
            case SORTED -> writing.sorted();
            case DUPLICATES -> writing.duplicates() != null || writing.removed() != null;
          };
      if (asked) {
        needs.add(need);
      }
    }
    return needs;
  }

  /** Whether any of these needs make a verdict depend on a key's later occurrences. */
  public static boolean tallies(Set<Need> needs) {
    return !Collections.disjoint(needs, EnumSet.of(LAST, RANK, COUNTS, SUMS, ONLY));
  }

  /** The option that asks for it. */
  public String option() {
    return option;
  }
}
