package org.urlonce.format;

import java.io.Serializable;
import java.util.List;
import org.urlonce.UsageException;

/**
 * What the start of an input says about the rest.
 *
 * @param layout how to read its records
 * @param length the bytes before the first record
 * @param lines the lines among them
 * @param blanks the blank lines among them
 */
public record Head(Layout layout, int length, int lines, int blanks) implements Serializable {
  private static final int MOST_NAMES_SHOWN = 30;

  /** The head of an input that starts with its first record. */
  public Head(Layout layout) {
    this(layout, 0, 0, 0);
  }

  static UsageException needsKey(String file, String kind, List<String> names) {
    return new UsageException(
        file + ": say with --key which " + kind + " holds the URL: " + show(names));
  }

  static String show(List<String> names) {
    String shown = String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES_SHOWN)));
    return names.size() > MOST_NAMES_SHOWN
        ? shown + " and " + (names.size() - MOST_NAMES_SHOWN) + " more"
        : shown;
  }
}
