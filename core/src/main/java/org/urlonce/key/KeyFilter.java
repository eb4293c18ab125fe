package org.urlonce.key;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Reason;
import org.urlonce.bytes.Slice;
import org.urlonce.regex.Haystack;

/**
 * Says which records a job looks at, by block lists, patterns and conditions on fields. All threads
 * share it.
 */
public final class KeyFilter implements Serializable {
  public static final KeyFilter NONE = new KeyFilter(null, null, List.of(), List.of(), List.of());

  private static final long serialVersionUID = 1;

  private final @Nullable BlockList excluded;
  private final @Nullable BlockList only;
  private final KeyPattern[] match;
  private final KeyPattern[] skip;

  /** For each condition on a field, its pattern if it has one. */
  private final KeyPattern[][] where;

  /** Either block list is null if the job does not have it. */
  public KeyFilter(
      @Nullable BlockList excluded,
      @Nullable BlockList only,
      List<KeyPattern> match,
      List<KeyPattern> skip,
      List<List<KeyPattern>> where) {
    this.where =
        where.stream().map(own -> own.toArray(new KeyPattern[0])).toArray(KeyPattern[][]::new);
    this.excluded = excluded;
    this.only = only;
    this.match = match.toArray(new KeyPattern[0]);
    this.skip = skip.toArray(new KeyPattern[0]);
  }

  /** The memory of its block lists and patterns. */
  public long bytes() {
    return (excluded == null ? 0 : excluded.bytes())
        + (only == null ? 0 : only.bytes())
        + Stream.concat(Stream.of(match, skip), Arrays.stream(where))
            .flatMap(Arrays::stream)
            .mapToLong(KeyPattern::bytes)
            .sum();
  }

  boolean isEmpty() {
    return excluded == null && only == null && match.length + skip.length + where.length == 0;
  }

  /** Applies the filter, for one thread. */
  final class Check {
    private final BlockList.@Nullable Lookup inExcluded;
    private final BlockList.@Nullable Lookup inOnly;
    private final Haystack texts = new Haystack();

    Check(boolean ignoresWww) {
      this.inExcluded = excluded == null ? null : excluded.new Lookup(ignoresWww);
      this.inOnly = only == null ? null : only.new Lookup(ignoresWww);
    }

    /** Why a record with no key is dropped, or null if it is not. */
    @Nullable Reason againstKeyless() {
      return only != null ? Reason.HOSTS : match.length > 0 ? Reason.MATCH : null;
    }

    boolean matches(int condition, Slice field) {
      return KeyPattern.anyIn(field, where[condition], texts);
    }

    boolean blocks(Slice url) {
      return (inOnly != null && !inOnly.covers(url))
          || (inExcluded != null && inExcluded.covers(url));
    }

    /** Why the patterns drop a key, or null if they do not. */
    @Nullable Reason against(Slice key) {
      return match.length > 0 && !KeyPattern.anyIn(key, match, texts)
          ? Reason.MATCH
          : skip.length > 0 && KeyPattern.anyIn(key, skip, texts) ? Reason.SKIP : null;
    }
  }
}
