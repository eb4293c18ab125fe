package org.urlonce.cli.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;

/** Answers in Redis's protocol, gathered for one write. They have a character for each byte. */
final class Replies {
  private final StringBuilder text = new StringBuilder();

  void ok() {
    status("OK");
  }

  void status(String word) {
    text.append('+').append(word).append("\r\n");
  }

  /** Its first word is its kind. Nothing in it can end the line, or move a terminal's cursor. */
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

  /** So many answers must follow. */
  Replies array(int size) {
    return header('*', size);
  }

  /** So many names must follow, each with its value. Version 2 of the protocol has no maps. */
  Replies map(int size, int protocol) {
    return protocol == 2 ? array(2 * size) : header('%', size);
  }

  /** All answers so far, which it then forgets. */
  ByteBuffer take() {
    ByteBuffer bytes = ByteBuffer.wrap(text.toString().getBytes(ISO_8859_1));
    text.setLength(0);
    return bytes;
  }

  private Replies header(char kind, long value) {
    text.append(kind).append(value).append("\r\n");
    return this;
  }
}
