package org.urlonce.url;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;
import org.urlonce.bytes.Slice;

/** Tells a URL with no scheme from a file's name, a number or a word. */
final class BareHost {
  /** A name that DNS allows, with a port and two slashes. */
  private static final int LONGEST = 264;

  /** None of these is a top-level domain. */
  private static final String FILE_ENDINGS =
      "html?|shtml|php|aspx?|jsp|cgi|pdf|png|jpe?g|gif|svg|webp|ico|css|js|json|xml|txt|csv";

  private static final Pattern HOST =
      Pattern.compile(
          "(?i)(?://)?(?:(?:[\\w\\x80-\\xFF-]++\\.(?=[^:/]))++(?!(?:"
              + FILE_ENDINGS
              + ")\\.?(?::|$))(?:[a-z\\x80-\\xFF]{2,}+|xn--[a-z0-9-]++)\\.?"
              + "|\\d{1,3}(?:\\.\\d{1,3}){3}|\\[[0-9a-f:.]++]|localhost)(?::\\d{1,5})?");

  private BareHost() {}

  /** Whether a text starts with a host name or an address, maybe after two slashes. */
  static boolean starts(Slice text) {
    int end =
        text.from
            + (text.length() > 2 && text.array[text.from] == '/' && text.array[text.from + 1] == '/'
                ? 2
                : 0);
    while (end < text.to && "/\\?#".indexOf(text.array[end]) < 0) {
      end++;
    }
    return end > text.from
        && end - text.from <= LONGEST
        && HOST.matcher(new String(text.array, text.from, end - text.from, ISO_8859_1)).matches();
  }
}
