package org.urlonce.cli.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Locale;

/** A command's name, and after it its arguments. */
record Arguments(List<byte[]> all) {
  private static final int LONGEST_SHOWN = 40;

  /**
   * An argument as text, with one character for each byte. Index 0 is the command's name, and an
   * index past the last argument gives an empty text.
   */
  String text(int index) {
    return index < all.size() ? new String(all.get(index), ISO_8859_1) : "";
  }

  /** Like {@link #text}, but in capitals and cut to a short length, as for a command's name. */
  String word(int index) {
    String text = text(index);
    return text.substring(0, Math.min(text.length(), LONGEST_SHOWN)).toUpperCase(Locale.ROOT);
  }

  /** Refuses a command with too few or too many arguments. The command's name is not counted. */
  void checkCount(int least, int most) {
    if (all.size() - 1 < least || all.size() - 1 > most) {
      throw new Refusal("ERR wrong number of arguments for '" + word(0) + "' command");
    }
  }
}
