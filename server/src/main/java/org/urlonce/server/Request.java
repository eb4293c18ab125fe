package org.urlonce.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.urlonce.store.Lookup;

/** A command's name and, after it, its arguments. */
final class Request {
  private static final int LONGEST_SHOWN = 40;

  final List<byte[]> words;

  /** The name, in capitals. */
  final String command;

  /** Why the request is refused, if it is past a limit. It has no words then. */
  final @Nullable String refusal;

  /** The lookups of its URLs, once they are started. */
  @Nullable List<Lookup> urls;

  Request(List<byte[]> words, @Nullable String refusal) {
    this.words = words;
    this.refusal = refusal;
    this.command = word(0);
  }

  /**
   * A word as text, with one character for each byte. Index 0 is the command's name, and an index
   * past the last argument gives an empty text.
   */
  String text(int index) {
    return index < words.size() ? new String(words.get(index), ISO_8859_1) : "";
  }

  /** Like {@link #text}, but in capitals and cut to a short length, as for a command's name. */
  String word(int index) {
    String text = text(index);
    return text.substring(0, Math.min(text.length(), LONGEST_SHOWN)).toUpperCase(Locale.ROOT);
  }

  /** Refuses a command with too few or too many arguments. The command's name is not counted. */
  void checkCount(int least, int most) {
    if (words.size() - 1 < least || words.size() - 1 > most) {
      throw new Refusal("ERR wrong number of arguments for '" + command + "' command");
    }
  }
}
