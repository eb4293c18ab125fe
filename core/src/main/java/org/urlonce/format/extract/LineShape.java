package org.urlonce.format.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.url.Domains;
import org.urlonce.url.Hosts;

/** What a trimmed line with no tab looks like, as far as that decides if all of it is one URL. */
enum LineShape {
  /** A URL with no space in it. */
  URL,
  /** A host name with a real top-level domain, maybe with a path, and with no space. */
  HOST,
  /** A URL with spaces, which ends as the name of a document or an image does. */
  DOCUMENT,
  /** A URL, a space and more. That may be the rest of the URL, or words about it. */
  DOUBTFUL,
  TEXT;

  private static final Pattern START = Pattern.compile("(?i)(https?|ftp)://\\S|www\\.[^\\s/]++/");
  private static final Pattern HOST_NAME =
      Pattern.compile(
          "(?:[\\p{L}\\d_-]{1,63}\\.){1,20}(\\p{L}[\\p{L}\\d-]{1,62})(?::\\d{1,5})?(?:[/?#]\\S*)?");
  private static final Pattern FURTHER =
      Pattern.compile("(?i)[\n\r\t]|[\\s,;|(<\\[\"'][a-z]{2,9}://|\\s[(<\\[\"']?www\\.");

  /**
   * A space, or what ends a URL where none is written: markup, and the stops of Chinese and
   * Japanese.
   */
  private static final Pattern BREAK =
      Pattern.compile("[\\s\\h\"<>\u3001\u3002\uFF01\uFF0C\uFF1B\uFF1F]");

  private static final Pattern SETS_OFF = Pattern.compile("  | - | # | [|(\\[{<]");
  private static final Pattern ENDING =
      Pattern.compile(
          "(?i)\\.(pdf|docx?|xls[xm]?|pptx?|od[tsp]|rtf|txt|csv|html?|xml|epub|zip|png|jpe?g|gif|svg|webp|tiff?|bmp)");

  static LineShape of(Slice line) {
    if (UrlFinder.isOneUrl(line.array, line.from, line.to)) {
      return URL;
    } else if (Words.find(line.array, line.from, line.to, '.', ':') == line.to) {
      return TEXT;
    }
    boolean mayStart = "hHfFwW".indexOf(line.array[line.from]) >= 0;
    if (!mayStart && line.find(' ') < line.to) {
      return TEXT;
    }
    String view = line.toString().replace('\u00A0', ' ');
    Matcher start = START.matcher(view);
    boolean starts = start.lookingAt();
    if (hasSecondUrl(view)) {
      return TEXT;
    } else if (!BREAK.matcher(view).find()) {
      return starts && start.group(1) != null ? URL : isHost(view) ? HOST : TEXT;
    } else if (!starts) {
      return TEXT;
    } else if (ENDING
        .matcher(view)
        .region(Math.max(0, view.lastIndexOf('.')), view.length())
        .matches()) {
      return DOCUMENT;
    }
    return SETS_OFF.matcher(view).find() ? TEXT : DOUBTFUL;
  }

  /**
   * Whether a text that starts with a URL has another, or a tab or line break, which ends any URL.
   */
  static boolean hasSecondUrl(String view) {
    return FURTHER.matcher(view).find();
  }

  boolean isBare() {
    return this == URL || this == HOST;
  }

  private static boolean isHost(String line) {
    Matcher name = HOST_NAME.matcher(line);
    Slice topLevel = new Slice();
    return name.matches()
        && new Hosts(true).find(Slice.of(name.group(1).getBytes(UTF_8)), topLevel)
        && Domains.isTopLevel(topLevel);
  }
}
