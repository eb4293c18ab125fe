package org.urlonce.key;

import io.airlift.slice.Slices;
import io.trino.re2j.Options;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.UsageException;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Budget;

/**
 * A pattern in RE2's syntax. For any pattern, matching takes time linear in the key's length. All
 * threads share it.
 */
public final class KeyPattern implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * The memory of a state of the automaton: a link for each byte value, and its pattern position.
   */
  private static final int STATE_BYTES = 1500;

  private static final int LEAST_STATES = 64;

  /**
   * The library expands a character class into ranges of bytes. These are the rough numbers of
   * instructions for a Unicode class such as \pL, and for a wide class such as the dot.
   */
  private static final int UNICODE_CLASS_SIZE = 3000;

  private static final int WIDE_CLASS_SIZE = 30;

  /**
   * Above this many instructions, the temporary array that the library allocates for each new state
   * is too large for the JVM's young generation.
   */
  private static final int LARGE_SIZE = 4000;

  /**
   * The bytes for each instruction of a large pattern: for the instruction itself, and for the
   * temporary arrays that become garbage during one search.
   */
  private static final int PROGRAM_BYTES = 200;

  private static final int GARBAGE_BYTES = 2800;

  /** The JVM collects garbage by itself before more than this has piled up. */
  private static final long MOST_GARBAGE = 256 << 20;

  /**
   * The most steps in a pattern once its counted repeats are expanded. The library expands them
   * all, and has no limit of its own on nested repeats.
   */
  private static final int MOST_STEPS = 5000;

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPx]\\{[^}]*}|\\\\[pP].|\\\\.|\\[\\^?]?(?:\\[:\\^?\\w+:]|\\\\.|[^]])*+]|\\{(?:\\d{1,4},)?(\\d{1,4}),?}|.");

  private final String option;
  private final String pattern;
  private final long bytes;
  private final boolean isLarge;

  /** Only this many bytes at the end of an ASCII key need searching. See {@link #endsKey}. */
  private final int reach;

  private final transient io.trino.re2j.Pattern compiled;

  /**
   * Compiles the pattern of an option. If its automaton outgrows {@code bytes}, the library falls
   * back to a slower search.
   */
  public KeyPattern(String option, String pattern, long bytes) {
    this.option = option;
    this.pattern = pattern;
    this.bytes = bytes;
    this.isLarge = size(pattern) > LARGE_SIZE;
    if (pattern.isEmpty()
        || pattern.length() > MOST_STEPS
        || sum(pattern, token -> 1) > MOST_STEPS) {
      throw new UsageException(
          option
              + (pattern.isEmpty()
                  ? " needs a pattern"
                  : ": the pattern is longer than "
                      + MOST_STEPS
                      + " steps, with its repeats written out"));
    }
    this.reach = endsKey(pattern) ? (int) sum(pattern, token -> 1) : Integer.MAX_VALUE;
    try {
      compiled =
          io.trino.re2j.Pattern.compile(
              pattern,
              Options.builder()
                  .setAlgorithm(Options.Algorithm.DFA_FALLBACK_TO_NFA)
                  .setMaximumNumberOfDFAStates(
                      Budget.clamp(
                          bytes / (STATE_BYTES + 2 * size(pattern)),
                          LEAST_STATES,
                          Integer.MAX_VALUE))
                  .build());
    } catch (io.trino.re2j.PatternSyntaxException e) {
      throw new UsageException(
          option
              + " '"
              + pattern
              + "': "
              + e.getDescription()
              + "; the syntax is RE2's, which has no look-around and no back references");
    }
  }

  /** Wraps keys in the objects that the library needs, and reuses those objects. For one thread. */
  static final class Texts {
    private final Slice key = new Slice();
    private final byte[] room = new byte[256];
    private final io.airlift.slice.@Nullable Slice[] byLength =
        new io.airlift.slice.Slice[room.length];

    /** Up to {@code most} bytes from the end of an ASCII key, valid until the next call. */
    io.airlift.slice.Slice of(Slice whole, int most) {
      key.set(whole.array, Math.max(whole.from, whole.to - most), whole.to);
      if (key.length() >= room.length) {
        return Slices.wrappedBuffer(key.array, key.from, key.length());
      }
      System.arraycopy(key.array, key.from, room, 0, key.length());
      io.airlift.slice.Slice text = byLength[key.length()];
      if (text == null) {
        text = Slices.wrappedBuffer(room, 0, key.length());
        byLength[key.length()] = text;
      }
      return text;
    }
  }

  /** Whether any of the patterns matches somewhere in a key. */
  static boolean anyIn(Slice key, KeyPattern[] patterns, Texts texts) {
    // Replace invalid UTF-8 first: the library would let such a byte swallow the bytes after it, or
    // end the key.
    io.airlift.slice.Slice mended = key.isAscii() ? null : Slices.utf8Slice(key.toString());
    for (KeyPattern pattern : patterns) {
      if (pattern.isLarge) {
        Heap.makeRoom(0);
      }
      if (pattern.compiled.find(mended != null ? mended : texts.of(key, pattern.reach))) {
        return true;
      }
    }
    return false;
  }

  /**
   * The memory that a large pattern takes beside its automaton. A usual one takes none to speak of.
   */
  public static long extraBytes(String pattern) {
    long size = size(pattern);
    return size <= LARGE_SIZE
        ? 0
        : PROGRAM_BYTES * size + Math.min(MOST_GARBAGE, GARBAGE_BYTES * (size - LARGE_SIZE));
  }

  long bytes() {
    return bytes + extraBytes(pattern);
  }

  /** About how many instructions the library makes of a pattern. */
  private static long size(String pattern) {
    return pattern.length() > MOST_STEPS || sum(pattern, token -> 1) > MOST_STEPS
        ? 0
        : sum(
            pattern,
            token ->
                token.contains("\\p") || token.contains("\\P")
                    ? UNICODE_CLASS_SIZE
                    : token.matches("(?s)\\.|\\[\\^.*|.*\\\\[DSW].*") ? WIDE_CLASS_SIZE : 1);
  }

  /**
   * Whether searching the end of a key is enough: each match ends where the key does, has no more
   * characters than the pattern has steps, and does not depend on the text before it.
   */
  private static boolean endsKey(String pattern) {
    int depth = 0;
    String last = "";
    for (Matcher token = TOKEN.matcher(pattern); token.find(); last = token.group()) {
      depth += token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
      if (token.group().matches("(?s)[*+^]|\\\\[AbBQ].*|\\{.*,}")
          || (depth == 0 && token.group().equals("|"))) {
        return false;
      }
    }
    return last.equals("$") && !pattern.matches("(?s).*\\(\\?[a-zA-Z-]*m.*");
  }

  private Object readResolve() {
    return new KeyPattern(option, pattern, bytes);
  }

  /** The sum of {@code weight} over a pattern's steps, with its counted repeats expanded. */
  private static long sum(String pattern, ToLongFunction<String> weight) {
    Deque<Long> groupStarts = new ArrayDeque<>();
    long total = 0;
    long last = 0;
    for (Matcher token = TOKEN.matcher(pattern);
        token.find() && total <= (long) MOST_STEPS * UNICODE_CLASS_SIZE; ) {
      long before = total;
      if (token.group(1) != null) {
        total += last * Math.max(0, Long.parseLong(token.group(1)) - 1);
        last += total - before;
      } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
        last = total - groupStarts.pop();
      } else if (!"*+?".contains(token.group())) {
        if (token.group().equals("(")) {
          groupStarts.push(total);
        }
        last =
            token.group().startsWith("\\Q")
                ? token.group().length()
                : weight.applyAsLong(token.group());
        total += last;
      }
    }
    return total;
  }
}
