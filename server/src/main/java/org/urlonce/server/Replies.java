package org.urlonce.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;

/** Collects answers in Redis's protocol for one write. Strings hold one byte in each character. */
final class Replies {
  private static final int LARGEST_KEPT = 1 << 20;

  private final StringBuilder text = new StringBuilder();

  void ok() {
    status("OK");
  }

  void status(String word) {
    text.append('+').append(word).append("\r\n");
  }

  /**
   * Adds an error, whose first word is its kind. All but printable ASCII is replaced, so that the
   * message cannot end the line or move a terminal's cursor.
   */
  void error(String message) {
    text.append('-').append(message.replaceAll("[^ -~]", "?")).append("\r\n");
  }

  Replies number(long value) {
    return header(':', value);
  }

  Replies string(String bytes) {
    header('$', bytes.length()).text.append(bytes).append("\r\n");
    return this;
  }

  /** Starts an array. The caller must then add {@code size} elements. */
  Replies array(int size) {
    return header('*', size);
  }

  /**
   * Starts a map. The caller must then add {@code size} names, each followed by its value. Version
   * 2 of the protocol has no maps, and gets an array.
   */
  Replies map(int size, int protocol) {
    return protocol == 2 ? array(2 * size) : header('%', size);
  }

  /** Returns all answers so far, and empties this buffer. */
  ByteBuffer take() {
    ByteBuffer bytes = ByteBuffer.wrap(text.toString().getBytes(ISO_8859_1));
    text.setLength(0);
    if (text.capacity() > LARGEST_KEPT) {
      text.trimToSize();
    }
    return bytes;
  }

  private Replies header(char kind, long value) {
    text.append(kind).append(value).append("\r\n");
    return this;
  }
}
