package org.urlonce.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.stream.Stream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/**
 * Writes a key as {@link org.urlonce.KeyText} describes, with no copy of it on the way. A key may
 * take a sixteenth of the memory, and its text three times as much.
 */
public final class KeyEscapes {
  private static final byte[] HEX = "0123456789ABCDEF".getBytes(US_ASCII);
  private static final List<byte[]> ESCAPES =
      Stream.of("%0A", "%0D", "%25", "%EF%BB%BF").map(text -> text.getBytes(US_ASCII)).toList();
  private static final int MARK_BYTES = 3;

  private final Slice key;
  private final int separator;
  private final int markEnd;

  /** Whether the key has something that no line can hold. Only then is a percent sign escaped. */
  private final boolean isUnprintable;

  private final Slice ahead = new Slice();

  /** For a key in which {@code separator} is escaped too. */
  public KeyEscapes(Slice key, int separator) {
    this.key = key;
    this.separator = separator;
    this.markEnd =
        key.from + Math.min(MARK_BYTES, Lines.afterMark(key.array, key.from, key.to) - key.from);
    this.isUnprintable = markEnd > key.from || Lines.end(key.array, key.from, key.to) < key.to;
  }

  /** Appends the text of the key's bytes between two offsets. */
  public Bytes add(int from, int to, Bytes out) {
    int escaped = 0;
    for (int at = from; at < to; at++) {
      escaped += isEscaped(at) ? 1 : 0;
    }
    out.ensure(to - from + 2 * escaped);
    for (int at = from; at < to; at++) {
      byte c = key.array[at];
      if (isEscaped(at)) {
        out.add('%').add(HEX[(c >> 4) & 15]).add(HEX[c & 15]);
      } else {
        out.add(c);
      }
    }
    return out;
  }

  private boolean isEscaped(int at) {
    byte c = key.array[at];
    if (c == '%' && c != separator) {
      ahead.set(key.array, at, key.to);
      return isUnprintable && ESCAPES.stream().anyMatch(ahead::startsWith);
    }
    return c == separator || Lines.isEnd(c) || at < markEnd;
  }
}
