package org.urlonce.format;

import java.io.Serializable;
import java.util.List;
import org.urlonce.UrlOnceException;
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

  /** The head that ends at this offset, and of whose lines so many are not blank. */
  static Head after(Layout layout, Lookahead input, int length, int filledLines) {
    int lines = Lines.count(input.bytes().array(), 0, length);
    return new Head(layout, length, lines, Math.max(0, lines - filledLines));
  }

  /** The index of the column that a key names or numbers. */
  static int column(String file, String key, List<String> names) throws UrlOnceException {
    int number = TableHead.number(key);
    return number >= 1 && number <= names.size() ? number - 1 : named(file, key, names);
  }

  /** The index of the column with a name, in any letter case if none has just that. */
  static int named(String file, String name, List<String> names) throws UrlOnceException {
    int index =
        names.contains(name)
            ? names.indexOf(name)
            : names.stream().map(TableHead::fold).toList().indexOf(TableHead.fold(name));
    if (index < 0) {
      throw new UrlOnceException(
          file + ": no column '" + name + "'; the columns are: " + show(names));
    }
    return index;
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
