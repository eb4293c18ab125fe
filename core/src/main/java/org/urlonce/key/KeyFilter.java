package org.urlonce.key;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/** Says which keys a job looks at, by block lists and by patterns. All threads share it. */
public final class KeyFilter implements Serializable {
  public static final KeyFilter NONE = new KeyFilter(null, null, List.of(), List.of());

  private static final long serialVersionUID = 1;

  private final @Nullable BlockList excluded;
  private final @Nullable BlockList only;
  private final KeyPattern[] match;
  private final KeyPattern[] skip;

  /** A filter with the block lists that there are. */
  public KeyFilter(
      @Nullable BlockList excluded,
      @Nullable BlockList only,
      List<KeyPattern> match,
      List<KeyPattern> skip) {
    this.excluded = excluded;
    this.only = only;
    this.match = match.toArray(new KeyPattern[0]);
    this.skip = skip.toArray(new KeyPattern[0]);
  }

  /** The memory of its block lists and patterns. */
  public long bytes() {
    return (excluded == null ? 0 : excluded.bytes())
        + (only == null ? 0 : only.bytes())
        + Stream.of(match, skip).flatMap(Arrays::stream).mapToLong(KeyPattern::bytes).sum();
  }

  boolean isEmpty() {
    return excluded == null && only == null && match.length + skip.length == 0;
  }

  /** One thread's use of it. */
  final class Check {
    private final BlockList.@Nullable Lookup inExcluded;
    private final BlockList.@Nullable Lookup inOnly;
    private final KeyPattern.Texts texts = new KeyPattern.Texts();

    Check(boolean ignoresWww) {
      this.inExcluded = excluded == null ? null : excluded.new Lookup(ignoresWww);
      this.inOnly = only == null ? null : only.new Lookup(ignoresWww);
    }

    boolean needsKey() {
      return only != null || match.length > 0;
    }

    boolean blocks(Slice url) {
      return (inOnly != null && !inOnly.covers(url))
          || (inExcluded != null && inExcluded.covers(url));
    }

    boolean suitsPatterns(Slice key) {
      return (match.length == 0 || KeyPattern.anyIn(key, match, texts))
          && (skip.length == 0 || !KeyPattern.anyIn(key, skip, texts));
    }
  }
}
