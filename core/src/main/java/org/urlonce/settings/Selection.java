package org.urlonce.settings;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Input;
import org.urlonce.Keep;
import org.urlonce.Only;
import org.urlonce.UsageException;

/**
 * Which records a {@link JobSettings} writes.
 *
 * @param keep which occurrence of a key survives
 * @param limit how many occurrences of a key survive
 * @param only which keys pass, by how often they occur
 * @param exclude lists whose keys don't pass
 * @param intersect lists that must all hold a key for it to pass
 * @param history the keys of earlier runs, which don't pass, or null
 */
public record Selection(
    Keep keep,
    long limit,
    Only only,
    List<Input> exclude,
    List<Input> intersect,
    @Nullable History history)
    implements Serializable {

  /** The lists that hold a key are noted in the bits of one word, which limits their number. */
  private static final int MOST_INTERSECTIONS = 60;

  public Selection {
    exclude = List.copyOf(exclude);
    intersect = List.copyOf(intersect);
    if (limit < 1) {
      throw new UsageException("--max-per-key must be at least 1");
    } else if (intersect.size() > MOST_INTERSECTIONS) {
      throw new UsageException("--intersect may be given " + MOST_INTERSECTIONS + " times at most");
    }
  }

  public boolean hasLists() {
    return !exclude.isEmpty() || !intersect.isEmpty();
  }

  /** Whether keys are compared with keys from elsewhere. */
  public boolean looksElsewhere() {
    return hasLists() || history != null;
  }

  public StoreHooks store() {
    return StoreHooks.of(history);
  }

  /** What decides a job's records here, as values whose texts differ if the settings do. */
  List<Object> decisive() {
    return List.of(keep, limit, only, exclude.size(), intersect.size());
  }
}
