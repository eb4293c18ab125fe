package org.urlonce.format.extract;

import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lookahead;
import org.urlonce.format.Prefix;

/**
 * Whether a text is a list of URLs, in which a URL may hold spaces: nine of ten of its first 100
 * lines are bare URLs. For a pipe this is known only once those lines have come.
 */
public final class SeedList implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int LINES = 100;
  private static final SeedList YES = new SeedList(true);
  private static final SeedList NO = new SeedList(false);

  private volatile @Nullable Boolean answer;

  private SeedList(@Nullable Boolean answer) {
    this.answer = answer;
  }

  /** The answer for an input. A pipe does not wait for it. */
  public static SeedList of(Lookahead input) throws IOException, BadRecordException {
    if (!input.mayPause()) {
      return is(new Prefix(input)) ? YES : NO;
    }
    SeedList later = new SeedList(null);
    input.checkLater(start -> later.answer = is(start));
    return later;
  }

  /** Reads the first lines, and answers. */
  public static boolean is(Prefix start) throws IOException {
    int lines = 0;
    int others = 0;
    for (int at = start.top();
        lines < LINES && 10 * others <= LINES && at < Prefix.MOST_BYTES && start.has(at);
        at = start.afterLines(start.line(at).to, "#")) {
      lines++;
      others += LineShape.of(start.line(at).trim()).isBare() ? 0 : 1;
    }
    return 10 * others <= lines;
  }

  boolean isKnown() {
    return answer != null;
  }

  boolean isYes() {
    return Boolean.TRUE.equals(answer);
  }
}
