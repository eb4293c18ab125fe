package org.urlonce.regex;

import io.trino.re2j.Options;
import io.trino.re2j.Pattern;
import io.trino.re2j.PatternSyntaxException;

/**
 * A pattern in RE2's syntax. For any pattern, a search takes time linear in the text's length. All
 * threads share it.
 */
public final class Regex {
  /**
   * The memory of a state of the automaton: a link for each byte value, and its pattern position.
   */
  private static final int STATE_BYTES = 1500;

  private static final int LEAST_STATES = 64;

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

  private final Pattern compiled;

  /** Only this many bytes at the end of an ASCII text need searching. */
  private final int reach;

  /**
   * Compiles a pattern. If its automaton outgrows {@code bytes}, the library falls back to a slower
   * search.
   *
   * @throws IllegalArgumentException with a message for the user, if the pattern is refused
   */
  public Regex(String pattern, long bytes) {
    Syntax syntax = new Syntax(pattern);
    if (isTooLong(pattern, syntax)) {
      throw new IllegalArgumentException(
          "the pattern is longer than " + MOST_STEPS + " steps, with its repeats written out");
    }
    long states = Math.max(LEAST_STATES, bytes / (STATE_BYTES + 2 * syntax.size()));
    this.reach = syntax.endsText() ? (int) syntax.steps() : Integer.MAX_VALUE;
    try {
      this.compiled =
          Pattern.compile(
              syntax.mended(),
              Options.builder()
                  .setAlgorithm(Options.Algorithm.DFA_FALLBACK_TO_NFA)
                  .setMaximumNumberOfDFAStates((int) Math.min(states, Integer.MAX_VALUE))
                  .build());
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "'"
              + pattern
              + "': "
              + e.getDescription()
              + "; the syntax is RE2's, which has no look-around and no back references",
          e);
    }
  }

  /**
   * The memory that a large pattern takes beside its automaton. A usual one takes none to speak of.
   */
  public static long extraBytes(String pattern) {
    Syntax syntax = new Syntax(pattern);
    long size = isTooLong(pattern, syntax) ? 0 : syntax.size();
    return size <= LARGE_SIZE
        ? 0
        : PROGRAM_BYTES * size + Math.min(MOST_GARBAGE, GARBAGE_BYTES * (size - LARGE_SIZE));
  }

  /** Whether the pattern matches somewhere in a text. */
  public boolean isFoundIn(Haystack text) {
    return compiled.find(text.end(reach));
  }

  private static boolean isTooLong(String pattern, Syntax syntax) {
    return pattern.length() > MOST_STEPS || syntax.steps() > MOST_STEPS;
  }
}
