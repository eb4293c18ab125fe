package org.urlonce.format.recognize;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Prefix;
import org.urlonce.format.archive.Cdx;
import org.urlonce.format.archive.Cdxj;
import org.urlonce.format.json.JsonScanner;

/**
 * Finds the {@link Content} of an input from its first line that is not blank and no comment. It
 * reads further, and so makes a pipe wait, only if that line leaves a doubt.
 */
final class Sniffer {
  private static final int LARGEST_JSON_SAMPLE = 256 << 10;

  private Sniffer() {}

  static Content sniff(String name, Prefix start) throws IOException {
    if (FileNames.isPartOfArchive(name)) {
      return Content.SPLIT_ZIP;
    } else if (isZeros(start)) {
      return Content.ZEROS;
    }
    int top = start.top();
    Slice line = start.line(top).trim();
    String text = line.toLatin1();
    Slice upToLine = start.between(0, line.to);
    Content binary =
        Binary.hasControls(upToLine)
            ? Binary.of(name, start.between(0, Binary.SAMPLE))
            : Binary.byMagic(upToLine);
    if (binary != null) {
      return binary;
    } else if (line.isEmpty()) {
      return start.has(start.afterLines(0, "")) ? Content.TEXT : Content.EMPTY;
    }
    return switch (text.charAt(0)) {
      case '{', '[' -> text.startsWith("{\\rtf") ? Content.RTF : json(start, line);
      case '<' ->
          text.matches("<[\\w+.-]+://.*")
              ? Content.TEXT
              : Markup.content(start.between(line.from, line.from + Binary.SAMPLE).toLatin1());
      case '!' ->
          Cdxj.starts(text) || Cdxj.starts(start.line(start.afterLines(top, "#!")).toLatin1())
              ? Content.CDXJ
              : Content.TEXT;
      default -> lines(text);
    };
  }

  /** The content that later bytes reveal in a file whose first line looked like text, or null. */
  static @Nullable Content belowFirstLine(String name, Prefix start) throws IOException {
    Content binary = Binary.of(name, start.between(0, Binary.SAMPLE));
    String second = start.line(start.nextLine(start.top())).trim().toLatin1();
    return binary == null && (second.startsWith("<urlset") || second.startsWith("<sitemapindex"))
        ? Content.COPIED_SITEMAP
        : binary;
  }

  /** Whether the second line is a JSON object, as in JSON Lines whose first line was cut. */
  static boolean secondLineIsObject(Prefix start) throws IOException {
    Slice second = start.line(start.nextLine(start.top())).trim();
    return second.startsWith("{\"".getBytes(US_ASCII))
        && new JsonScanner().over(second).value(second.from) >= 0;
  }

  /** Zeros with text after them are a log that was emptied while it was open. */
  private static boolean isZeros(Prefix start) throws IOException {
    int at = 0;
    try {
      for (boolean more = start.has(0);
          more;
          more = at < start.bytes().length() || start.readOn()) {
        if (start.bytes().array()[at++] != 0) {
          return false;
        }
      }
    } catch (BadRecordException tooLong) {
      // Whatever may follow, no line can hold so many.
    }
    return at > 0;
  }

  private static Content lines(String line) {
    if (line.startsWith("WARC/") && line.matches("WARC/[01]\\.\\d\\d?")) {
      return Content.WARC;
    } else if (line.indexOf(' ') < 0) {
      // This avoids compiling the CDX and CDXJ patterns for a plain file of URLs.
      return Content.TEXT;
    }
    return Cdxj.starts(line) ? Content.CDXJ : Cdx.starts(line) ? Content.CDX : Content.TEXT;
  }

  /**
   * The content of a file whose first line starts with a bracket or brace. It is text if that line
   * is not JSON, or if the file has one array on each line.
   */
  private static Content json(Prefix start, Slice line) throws IOException {
    JsonScanner json = new JsonScanner().over(line);
    boolean isObject = json.peek(line.from) == '{';
    int end = json.value(line.from);
    boolean mayBeObject = isObject && (end >= 0 || json.peek(json.space(line.from + 1)) == '"');
    if (end == ~line.to && spansLines(start, line)) {
      return isObject ? Content.JSON_DOCUMENT : Content.JSON_ARRAY;
    } else if (isObject) {
      return mayBeObject ? Content.JSON_OBJECTS : Content.TEXT;
    }
    boolean isHuge =
        line.length() > LARGEST_JSON_SAMPLE && end < ~(line.from + LARGEST_JSON_SAMPLE);
    return isHuge || (end == line.to && !start.has(start.nextLine(line.from)))
        ? Content.JSON_ARRAY
        : Content.TEXT;
  }

  /**
   * Whether the JSON value that starts in a line continues as valid JSON on the following lines.
   */
  private static boolean spansLines(Prefix start, Slice line) throws IOException {
    Slice sample = start.between(line.from, line.from + LARGEST_JSON_SAMPLE);
    int end = new JsonScanner().over(sample).value(sample.from);
    return line.to < sample.to && (end >= 0 || (end == ~sample.to && start.has(sample.to)));
  }
}
