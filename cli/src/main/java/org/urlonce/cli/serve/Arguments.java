package org.urlonce.cli.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Locale;

/** A command's name, and after it its arguments. */
record Arguments(List<byte[]> all) {
  private static final int LONGEST_SHOWN = 40;

  /** With a character for each byte. It is empty past the last. */
  String text(int index) {
    return index < all.size() ? new String(all.get(index), ISO_8859_1) : "";
  }

  /** The same in capitals, as the name of a command. */
  String word(int index) {
    String text = text(index);
    return text.substring(0, Math.min(text.length(), LONGEST_SHOWN)).toUpperCase(Locale.ROOT);
  }

  /** The name does not count. */
  void checkCount(int least, int most) {
    if (all.size() - 1 < least || all.size() - 1 > most) {
      throw new Refusal("ERR wrong number of arguments for '" + word(0) + "' command");
    }
  }
}
