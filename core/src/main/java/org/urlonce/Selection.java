package org.urlonce;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which records a {@link Job} writes.
 *
 * @param keep which occurrence of a key survives
 * @param only which keys pass, by how often they occur
 * @param exclude lists whose keys don't pass
 * @param intersect lists that must all hold a key for it to pass
 * @param history the keys of earlier runs, which don't pass, or null
 */
public record Selection(
    Keep keep, Only only, List<Input> exclude, List<Input> intersect, @Nullable History history) {

  /** A key's lists are bits of one word. */
  private static final int MOST_INTERSECTIONS = 60;

  public Selection {
    exclude = List.copyOf(exclude);
    intersect = List.copyOf(intersect);
    if (intersect.size() > MOST_INTERSECTIONS) {
      throw new UsageException("--intersect may be given " + MOST_INTERSECTIONS + " times at most");
    }
  }

  /** Whether keys are compared with keys from elsewhere. */
  public boolean looksElsewhere() {
    return !exclude.isEmpty() || !intersect.isEmpty() || history != null;
  }
}
