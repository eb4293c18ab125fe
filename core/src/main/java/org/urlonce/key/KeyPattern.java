package org.urlonce.key;

import java.io.Serializable;
import org.urlonce.UsageException;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.regex.Haystack;
import org.urlonce.regex.Regex;

/** The pattern of an option, within its share of the memory. All threads share it. */
public final class KeyPattern implements Serializable {
  private static final long serialVersionUID = 1;

  private final String option;
  private final String pattern;
  private final long bytes;
  private final long extraBytes;
  private final transient Regex compiled;

  /** Compiles a pattern, whose automaton may take {@code bytes}. */
  public KeyPattern(String option, String pattern, long bytes) {
    if (pattern.isEmpty()) {
      throw new UsageException(option + " needs a pattern");
    }
    this.option = option;
    this.pattern = pattern;
    this.bytes = bytes;
    this.extraBytes = Regex.extraBytes(pattern);
    try {
      compiled = new Regex(pattern, bytes);
    } catch (IllegalArgumentException e) {
      throw new UsageException(option + ": " + e.getMessage());
    }
  }

  /** Whether any of the patterns matches somewhere in a key. */
  static boolean anyIn(Slice key, KeyPattern[] patterns, Haystack room) {
    Haystack text =
        key.isAscii() ? room.setAscii(key.array, key.from, key.to) : room.set(key.toString());
    for (KeyPattern pattern : patterns) {
      if (pattern.extraBytes > 0) {
        Heap.makeRoom(0);
      }
      if (pattern.compiled.isFoundIn(text)) {
        return true;
      }
    }
    return false;
  }

  long bytes() {
    return bytes + extraBytes;
  }

  private Object readResolve() {
    return new KeyPattern(option, pattern, bytes);
  }
}
