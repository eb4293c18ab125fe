package org.urlonce.decide;

import org.urlonce.Only;
import org.urlonce.Reason;
import org.urlonce.group.Tally;
import org.urlonce.read.Marks;
import org.urlonce.settings.Selection;

/** The rule that every method applies to a key's surviving occurrence. */
public final class VerdictRule {
  private final Only only;
  private final long required;

  public VerdictRule(Selection selection) {
    only = selection.only();
    required = Marks.inLists(selection.intersect().size());
  }

  public long verdict(Tally tally) {
    return verdict(tally.count, tally.marks);
  }

  long verdict(long count, long marks) {
    if (count == 0 || (marks & Marks.SETTLED) != 0) {
      return Verdict.DUPLICATE;
    }
    long lists = marks & ~(Marks.NO_KEY | Marks.FURTHER);
    if (lists != required) {
      return Verdict.filtered((lists & ~required) != 0 ? Reason.EXCLUDE : Reason.INTERSECT);
    } else if (only != Only.ALL && (only == Only.ONCE) != (count == 1)) {
      return Verdict.filtered(Reason.ONLY);
    }
    return (marks & Marks.NO_KEY) != 0 ? Verdict.NO_KEY : count;
  }
}
