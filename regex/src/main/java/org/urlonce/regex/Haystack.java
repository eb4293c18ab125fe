package org.urlonce.regex;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import org.jspecify.annotations.Nullable;

/** A text to search, in the objects that the library needs. One thread fills it again and again. */
public final class Haystack {
  private final byte[] room = new byte[256];
  private final @Nullable Slice[] byLength = new Slice[room.length];
  private byte[] ascii = room;
  private int from;
  private int to;
  private @Nullable Slice other;

  /** An empty text. */
  public Haystack() {}

  /** Sets the text to bytes that are all ASCII. */
  public Haystack setAscii(byte[] bytes, int from, int to) {
    this.ascii = bytes;
    this.from = from;
    this.to = to;
    this.other = null;
    return this;
  }

  /**
   * Sets any text. It takes a string, since the library would let a byte that is no UTF-8 swallow
   * the bytes after it.
   */
  public Haystack set(String text) {
    other = Slices.utf8Slice(text);
    return this;
  }

  /** Up to {@code most} bytes from the end of an ASCII text, or all of any other. */
  Slice end(int most) {
    int length = Math.min(most, to - from);
    if (other != null) {
      return other;
    } else if (length >= room.length) {
      return Slices.wrappedBuffer(ascii, to - length, length);
    }
    System.arraycopy(ascii, to - length, room, 0, length);
    Slice text = byLength[length];
    if (text == null) {
      text = Slices.wrappedBuffer(room, 0, length);
      byLength[length] = text;
    }
    return text;
  }
}
