package org.urlonce.format.extract;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Lines;

/**
 * The bytes of HTML or XML as the characters that the parser gets: see {@link ByteText}. It also
 * keeps the parser within its memory, and from misreading URLs in text.
 */
final class MarkupReader extends Reader {
  /** More than the longest entity or scheme. */
  private static final int LOOKAHEAD = 40;

  /** The parser holds a text whole, so a tag is put in after this many characters. */
  private static final int LONGEST_TEXT = 16 << 10;

  private final InputStream bytes;
  private final long most;
  private final Slice rest = new Slice().set(new byte[4 << 10], 0, 0);
  private boolean ended;
  private boolean isInTag;
  private int sinceTag;
  private long sinceElement;
  private String inserted = "";

  /** Fails if the parser takes over {@code most} characters without giving an element. */
  MarkupReader(InputStream bytes, long most) {
    this.bytes = bytes;
    this.most = most;
  }

  /** Whether the parser holds enough text by now that its elements should be taken. */
  boolean hasReadMuch() {
    return sinceElement > LONGEST_TEXT;
  }

  void noteElement() {
    sinceElement = 0;
  }

  @Override
  public int read(char[] into, int from, int count) throws IOException {
    int length = 0;
    while (length < count && (!inserted.isEmpty() || fill())) {
      into[from + length++] = next();
    }
    if ((sinceElement += length) > most) {
      throw new IOException(
          "a tag, comment or script has over "
              + most
              + " characters; a larger --memory raises that limit");
    }
    Heap.makeRoom(0);
    return length == 0 && count > 0 ? -1 : length;
  }

  @Override
  public void close() {}

  private char next() {
    if (!inserted.isEmpty()) {
      char c = inserted.charAt(0);
      inserted = inserted.substring(1);
      return c;
    }
    byte c = rest.array[rest.from++];
    // A browser reads ?a=1&copy=2 as a copyright sign, and <https://example.com/> as a tag.
    if ((c == '&' && !isNameBefore(";")) || (c == '<' && isNameBefore("://"))) {
      return ByteText.hide(c);
    } else if (c == '<' || c == '>') {
      isInTag = c == '<';
      sinceTag = 0;
    } else if (++sinceTag > LONGEST_TEXT && Lines.isEnd(c) && !isInTag) {
      inserted = "<pre>";
      sinceTag = 0;
    }
    return ByteText.charOf(c);
  }

  private boolean isNameBefore(String end) {
    int at = rest.from;
    int limit = Math.min(rest.to, at + LOOKAHEAD) - end.length();
    while (at < limit && (Character.isLetterOrDigit(rest.array[at]) || rest.array[at] == '#')) {
      at++;
    }
    for (int i = 0; i < end.length(); i++) {
      if (at == rest.from || rest.array[at + i] != end.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Keeps enough bytes ahead, and returns whether any are left. */
  private boolean fill() throws IOException {
    if (!ended && rest.length() <= LOOKAHEAD) {
      System.arraycopy(rest.array, rest.from, rest.array, 0, rest.length());
      rest.set(rest.array, 0, rest.length());
      rest.to += bytes.readNBytes(rest.array, rest.to, rest.array.length - rest.to);
      ended = rest.to < rest.array.length;
    }
    return !rest.isEmpty();
  }
}
