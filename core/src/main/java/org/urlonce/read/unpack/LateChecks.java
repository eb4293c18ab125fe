package org.urlonce.read.unpack;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lookahead;
import org.urlonce.format.Prefix;

/**
 * Checks of a source's first bytes that do not delay its first records. Each check is tried again
 * whenever more bytes have come, until it finishes without asking for more. So its result is the
 * same wherever a pipe pauses.
 */
public final class LateChecks implements Lookahead {
  private final Deque<Check> waiting = new ArrayDeque<>();
  private final Bytes bytes = new Bytes();
  private boolean ended;

  /** Ends a try that has asked for bytes which are yet to come. */
  private static final class TooSoon extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooSoon() {
      super(null, null, false, false);
    }
  }

  /** Adds a check, which runs before those added earlier. */
  public void add(Check check) {
    waiting.addFirst(check);
  }

  public boolean areWaiting() {
    return !waiting.isEmpty();
  }

  /**
   * Takes the source's next bytes, and tries the checks. A check sees the source as ending after
   * {@link Prefix#MOST_BYTES}.
   */
  public void accept(Slice more, boolean isLast) throws IOException {
    if (!areWaiting()) {
      return;
    }
    bytes.add(
        more.array, more.from, Math.min(more.to, more.from + Prefix.MOST_BYTES - bytes.length()));
    ended = isLast || bytes.length() == Prefix.MOST_BYTES;
    try {
      for (; areWaiting(); waiting.remove()) {
        waiting.element().run(new Prefix(this));
      }
      bytes.clearAndShrink(0);
    } catch (TooSoon e) {
      // The next bytes start another try.
    } catch (BadRecordException e) {
      throw new IllegalStateException("these bytes have no limit on a record", e);
    }
  }

  @Override
  public Bytes bytes() {
    return bytes;
  }

  @Override
  public boolean more() {
    if (!ended) {
      throw new TooSoon();
    }
    return false;
  }
}
