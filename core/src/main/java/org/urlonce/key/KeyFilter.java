package org.urlonce.key;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.url.Hosts;

/** Says which keys a job looks at, by their hosts and by patterns. All threads share it. */
public final class KeyFilter implements Serializable {
  public static final KeyFilter NONE = new KeyFilter(null, null, List.of(), List.of());

  private static final long serialVersionUID = 1;

  private final @Nullable HostSet excluded;
  private final @Nullable HostSet only;
  private final String[] match;
  private final String[] skip;

  /** A filter with the sets that there are. It refuses a bad pattern. */
  public KeyFilter(
      @Nullable HostSet excluded, @Nullable HostSet only, List<String> match, List<String> skip) {
    this.excluded = excluded;
    this.only = only;
    this.match = match.toArray(new String[0]);
    this.skip = skip.toArray(new String[0]);
    match.forEach(pattern -> new KeyPattern("--match", pattern));
    skip.forEach(pattern -> new KeyPattern("--skip", pattern));
  }

  /** The memory of its sets. */
  public long bytes() {
    return (excluded == null ? 0 : excluded.bytes()) + (only == null ? 0 : only.bytes());
  }

  boolean isEmpty() {
    return excluded == null && only == null && match.length + skip.length == 0;
  }

  /** One thread's use of it. */
  final class Check {
    private final KeyPattern[] matching = compile(match);
    private final KeyPattern[] skipping = compile(skip);
    private final Hosts hosts = new Hosts(false);
    private final Slice host = new Slice();
    private final Slice scratch = new Slice();
    private final Bytes withWww = new Bytes();
    private final boolean ignoresWww;

    Check(boolean ignoresWww) {
      this.ignoresWww = ignoresWww;
    }

    boolean needsKey() {
      return only != null || matching.length > 0;
    }

    boolean passes(Slice key) {
      boolean hasHost = (excluded != null || only != null) && hosts.find(key, host);
      return (only == null || (hasHost && isListed(only)))
          && (excluded == null || !hasHost || !isListed(excluded))
          && (matching.length == 0 || anyIn(key, matching))
          && !anyIn(key, skipping);
    }

    /** Where the rules take {@code www.} off a key, the name with it must still match. */
    private boolean isListed(HostSet names) {
      return names.covers(host, scratch)
          || (ignoresWww && names.has(scratch.set(withWww.clear().addInt(Hosts.WWW).add(host))));
    }

    private static KeyPattern[] compile(String[] patterns) {
      return Arrays.stream(patterns)
          .map(pattern -> new KeyPattern("", pattern))
          .toArray(KeyPattern[]::new);
    }

    private static boolean anyIn(Slice key, KeyPattern[] patterns) {
      for (KeyPattern pattern : patterns) {
        if (pattern.isIn(key)) {
          return true;
        }
      }
      return false;
    }
  }
}
