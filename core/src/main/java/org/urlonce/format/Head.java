package org.urlonce.format;

import java.io.IOException;
import java.util.List;
import org.urlonce.Format;
import org.urlonce.Parsing;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;

/**
 * What the start of an input says about the rest.
 *
 * @param layout how to read its records
 * @param length the bytes before the first record
 * @param lines the lines among them
 * @param blanks the blank lines among them
 */
public record Head(Layout layout, int length, int lines, int blanks) {
  private static final int MOST_NAMES_SHOWN = 30;

  /**
   * Reads as much of an input as it takes to know its layout.
   *
   * @param marked whether the input began with a byte-order mark
   * @param needsUrl whether the job treats keys as URLs, so that a whole row is no use as one
   */
  public static Head read(
      String file,
      Format format,
      Parsing parsing,
      boolean marked,
      boolean needsUrl,
      Lookahead input)
      throws IOException, BadRecordException {
    if (format.isPlain()) {
      return new Head(new Layout.Plain(format, parsing.rules()), 0, 0, 0);
    } else if (format.isTable()) {
      return new TableHead(file, format, parsing, input).read(marked, needsUrl);
    }
    Rows.Row first = new Rows(input, format).nextAfter(0, (byte) ' ');
    if (first != null && needsUrl && parsing.keys().isEmpty()) {
      Slice text = new Slice().set(input.bytes().array(), first.start(), first.end());
      throw needsKey(file, "field", JsonValues.names(text));
    }
    return new Head(new Layout.Json(parsing, first == null ? "\n" : first.lineEnd()), 0, 0, 0);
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
