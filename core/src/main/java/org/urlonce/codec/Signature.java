package org.urlonce.codec;

import java.io.IOException;
import java.io.PushbackInputStream;
import java.util.List;
import org.urlonce.Compression;

/** How a stream is compressed or encoded, as far as its first bytes say. */
enum Signature {
  GZIP("1f8b08"),
  // The second form is a skippable frame, with which pzstd begins.
  ZSTD("28b52ffd", "5.2a4d18"),
  XZ("fd377a585a00"),
  BZIP2("425a683.314159265359", "425a683.177245385090"),

  // Not decoded. It is here because its mark begins as that of UTF-16 does.
  UTF_32("fffe0000", "0000feff"),
  UTF_16("fffe", "feff"),
  UTF_8("efbbbf"),
  NONE;

  static final int LONGEST = 10;

  /** Hexadecimal, in which a dot is any digit. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> patterns;

  Signature(String... patterns) {
    this.patterns = List.of(patterns);
  }

  /**
   * Looks at a stream without moving it. It reads only while some signature may still match, so a
   * short first line in a pipe is not kept waiting.
   */
  static Signature peek(PushbackInputStream stream) throws IOException {
    byte[] head = new byte[LONGEST];
    int length = 0;
    Signature found = NONE;
    for (boolean undecided = true; undecided && stream.read(head, length, 1) > 0; ) {
      length++;
      undecided = false;
      for (Signature signature : values()) {
        for (String pattern : signature.patterns) {
          if (begins(pattern, head, length)) {
            undecided |= pattern.length() > 2 * length;
            found = pattern.length() == 2 * length ? signature : found;
          }
        }
      }
    }
    stream.unread(head, 0, length);
    return found;
  }

  Compression compression() {
    return switch (this) {
      case GZIP -> Compression.GZIP;
      case ZSTD -> Compression.ZSTD;
      case XZ -> Compression.XZ;
      case BZIP2 -> Compression.BZIP2;
      default -> Compression.NONE;
    };
  }

  private static boolean begins(String pattern, byte[] head, int length) {
    for (int i = 0; i < 2 * length; i++) {
      char digit = Character.forDigit(head[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15, 16);
      if (i == pattern.length() || (pattern.charAt(i) != '.' && pattern.charAt(i) != digit)) {
        return false;
      }
    }
    return true;
  }
}
