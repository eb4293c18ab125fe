package org.urlonce.format.recognize;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Lines;

/**
 * Recognises a file that is not text by its first bytes. A doubtful file counts as text, since a
 * file of URLs may hold any odd line.
 */
final class Binary {
  /** How many bytes are looked at. */
  static final int SAMPLE = 4 << 10;

  /** Enough bytes to include tar's magic number. */
  private static final int MAGIC_BYTES = 272;

  /**
   * The control bytes that text does use: bell to shift-in, the end-of-file mark of DOS, and
   * escape.
   */
  private static final int TEXT_CONTROLS = 0x1FF << 7 | 1 << 0x1A | 1 << 0x1B;

  /**
   * About a tenth of compressed data is control bytes that text does not use, with many different
   * values. A file of URLs has few such bytes, or few different ones.
   */
  private static final double BINARY_SHARE = 0.03;

  private static final int BINARY_KINDS = 5;

  private Binary() {}

  /** Whether some bytes hold a control character that text does not use. */
  static boolean hasControls(Slice bytes) {
    for (int at = bytes.from; at < bytes.to; at++) {
      if (isControl(bytes.array[at])) {
        return true;
      }
    }
    return false;
  }

  /** The kind whose magic number a file starts with, or null. */
  static @Nullable Content byMagic(Slice start) {
    // Of the kinds with a magic number, only these two can start as plain ASCII.
    boolean isPlainStart =
        start.isEmpty()
            || ("f%".indexOf(start.array[0]) < 0
                && new Slice().set(start.array, 0, Math.min(start.to, Integer.BYTES)).isAscii());
    return isPlainStart && !hasControls(start)
        ? null
        : Magic.of(start.array, Math.min(start.to, MAGIC_BYTES));
  }

  /** The content of a file with this name and sample, or null if it is text. */
  static @Nullable Content of(String name, Slice sample) {
    // A log that was truncated while it was open starts with a run of NULs.
    if (sample.startsWith(new byte[Long.BYTES])) {
      return null;
    }
    Content known = byMagic(sample);
    return known != null ? known : byControls(name.toLowerCase(Locale.ROOT), sample);
  }

  private static @Nullable Content byControls(String name, Slice sample) {
    int length = sample.length();
    int[] nuls = new int[2];
    int controls = 0;
    int kinds = 0;
    for (int at = 0; at < length; at++) {
      byte c = sample.array[at];
      if (isControl(c)) {
        controls++;
        kinds |= 1 << c;
        nuls[at & 1] += c == 0 ? 1 : 0;
      }
    }
    boolean noisy = controls > length * BINARY_SHARE && Integer.bitCount(kinds) >= BINARY_KINDS;
    if (Math.max(nuls[0], nuls[1]) >= Math.max(2, length / 3)
        && Math.min(nuls[0], nuls[1]) <= length / 20) {
      return Content.UTF_16;
    } else if ((name.endsWith(".br") || name.endsWith(".snappy"))
        && (noisy || length < SAMPLE / 16)
        && (controls > 0 || sample.toString().indexOf('\uFFFD') >= 0)) {
      // These formats have no magic number, and a small file has too few bytes for statistics.
      return name.endsWith(".br") ? Content.BROTLI : Content.SNAPPY;
    } else if (noisy || (controls > length / 2 && length >= MAGIC_BYTES)) {
      return Content.BINARY;
    }
    boolean hasLine = Lines.end(sample.array, 0, length) < length;
    return hasLine || nuls[0] + nuls[1] < 2
        ? null
        : kinds == 1 ? Content.NUL_SEPARATED : Content.BINARY;
  }

  private static boolean isControl(byte c) {
    return c >= 0 && c < ' ' && (TEXT_CONTROLS >>> c & 1) == 0;
  }

  /**
   * A class of its own, so that the patterns are compiled only for a file that is not clean text.
   */
  private static final class Magic {
    private static final Map<Content, Pattern> PATTERNS =
        Arrays.stream(Content.values())
            .filter(content -> content.magic() != null)
            .collect(
                Collectors.toMap(
                    content -> content,
                    content -> Pattern.compile(String.valueOf(content.magic())),
                    (a, b) -> a,
                    TreeMap::new));

    static @Nullable Content of(byte[] bytes, int length) {
      String hex = HexFormat.of().formatHex(bytes, 0, length);
      return PATTERNS.keySet().stream()
          .filter(content -> requireNonNull(PATTERNS.get(content)).matcher(hex).lookingAt())
          .findFirst()
          .orElse(null);
    }
  }
}
