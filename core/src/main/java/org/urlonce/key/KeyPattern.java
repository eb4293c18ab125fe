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
 * A pattern in RE2's syntax. Its time is linear in the key, whatever it is. All threads share it.
 */
public final class KeyPattern implements Serializable {
  private static final long serialVersionUID = 1;

  /** A state of the automaton has a link for each byte, and its place in the pattern. */
  private static final int STATE_BYTES = 1500;

  private static final int LEAST_STATES = 64;

  /**
   * The library writes out a class as ranges of bytes: about so many for \pL, and for any
   * character.
   */
  private static final int UNICODE_CLASS_SIZE = 3000;

  private static final int WIDE_CLASS_SIZE = 30;

  /**
   * Above this size, the array that each new state leaves behind is too large for the young
   * generation.
   */
  private static final int LARGE_SIZE = 4000;

  /**
   * What a large program takes for each instruction: itself, and as such garbage during one search.
   */
  private static final int PROGRAM_BYTES = 200;

  private static final int GARBAGE_BYTES = 2800;

  /** The JVM collects by itself before there is more. */
  private static final long MOST_GARBAGE = 256 << 20;

  /**
   * The library writes each counted repeat out, and has no limit of its own on those that are
   * nested.
   */
  private static final int MOST_STEPS = 5000;

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPx]\\{[^}]*}|\\\\[pP].|\\\\.|\\[\\^?]?(?:\\[:\\^?\\w+:]|\\\\.|[^]])*+]|\\{(?:\\d{1,4},)?(\\d{1,4}),?}|.");

  private final String option;
  private final String pattern;
  private final long bytes;
  private final boolean isLarge;

  /** A match lies within so many bytes of the end of an ASCII key. */
  private final int reach;

  private final transient io.trino.re2j.Pattern compiled;

  /**
   * Compiles the pattern of an option. An automaton that outgrows so many bytes gives way to a
   * slower search.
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

  /** One thread's way to hand keys to the library, which wants an object for each. */
  static final class Texts {
    private final Slice key = new Slice();
    private final byte[] room = new byte[256];
    private final io.airlift.slice.@Nullable Slice[] byLength =
        new io.airlift.slice.Slice[room.length];

    /** The last bytes of an ASCII key, until the next call. */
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

  /** Whether a key holds a match of one of some patterns. */
  static boolean anyIn(Slice key, KeyPattern[] patterns, Texts texts) {
    // The library would let a byte that is not UTF-8 swallow those after it, or end the key.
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
   * Whether each match ends the key, is no longer than the pattern's steps, and does not depend on
   * what is before it.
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

  /** The sum of some weight over a pattern's steps, with its counted repeats written out. */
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
