package org.urlonce.decide;

import org.urlonce.Only;
import org.urlonce.group.Tally;
import org.urlonce.settings.Selection;

/** The rule that every method applies to a key's surviving occurrence. */
public final class Judge {
  private final Only only;
  private final long required;

  public Judge(Selection selection) {
    only = selection.only();
    required = Tally.inLists(selection.intersect().size());
  }

  public long verdict(Tally tally) {
    return verdict(tally.count, tally.marks);
  }

  long verdict(long count, long marks) {
    if (count == 0 || (marks & Tally.SETTLED) != 0) {
      return Verdict.DUPLICATE;
    }
    boolean listed = (marks & ~(Tally.NO_KEY | Tally.FURTHER)) == required;
    boolean oftenEnough = only == Only.ALL || (only == Only.ONCE) == (count == 1);
    if (!listed || !oftenEnough) {
      return Verdict.FILTERED;
    }
    return (marks & Tally.NO_KEY) != 0 ? Verdict.NO_KEY : count;
  }
}
