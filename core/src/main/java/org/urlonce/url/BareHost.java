package org.urlonce.url;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** Tells a URL with no scheme from a file's name, a number or a word. */
public final class BareHost {
  /** None of these is a top-level domain. */
  private static final Set<Long> FILE_ENDINGS =
      Stream.of(
              "htm html shtml php asp aspx jsp cgi pdf png jpg jpeg gif svg webp ico css js json xml txt csv"
                  .split(" "))
          .map(ending -> letters(ending.getBytes(US_ASCII), 0, ending.length()))
          .collect(Collectors.toSet());

  private static final Pattern OTHER_HOST =
      Pattern.compile(
          "(?i)\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]++]|localhost|([\\w-]++\\.)+xn--[a-z0-9-]++\\.?");

  /** The longest name that DNS allows, with a final dot. */
  private static final int LONGEST = 254;

  private BareHost() {}

  /**
   * Whether a text starts with a host name or an address, maybe after two slashes and before a
   * port.
   */
  public static boolean starts(Slice text) {
    byte[] bytes = text.array;
    int start =
        text.from
            + (text.length() > 2 && bytes[text.from] == '/' && bytes[text.from + 1] == '/' ? 2 : 0);
    int end = start;
    while (end < text.to && !UrlParser.endsAuthority(bytes[end])) {
      end++;
    }
    int port = end;
    while (port > start && bytes[port - 1] >= '0' && bytes[port - 1] <= '9') {
      port--;
    }
    end = port < end && port > start && bytes[port - 1] == ':' ? port - 1 : end;
    return end > start
        && end - start <= LONGEST
        && (isName(bytes, start, end) || isOtherHost(new Slice().set(bytes, start, end)));
  }

  /**
   * Whether a text is an IP address, localhost or a name that ends in a Punycode label. A cheap
   * test comes first, so that most words never reach the pattern.
   */
  private static boolean isOtherHost(Slice text) {
    return (Words.find(text.array, text.from, text.to, '.', '[') < text.to
            || text.length() == "localhost".length())
        && OTHER_HOST.matcher(text.toLatin1()).matches();
  }

  /**
   * Whether a text is a host name: two or more labels, of which the last is two or more letters and
   * is not a common file ending.
   */
  private static boolean isName(byte[] bytes, int from, int to) {
    to -= bytes[to - 1] == '.' ? 1 : 0;
    int label = from;
    for (int at = from; at < to; at++) {
      if (bytes[at] == '.' && at > label) {
        label = at + 1;
      } else if (!isLetter(bytes[at])
          && (bytes[at] < '0' || bytes[at] > '9')
          && bytes[at] != '-'
          && bytes[at] != '_') {
        return false;
      }
    }
    int letters = label;
    while (letters < to && isLetter(bytes[letters])) {
      letters++;
    }
    return label > from
        && letters == to
        && to - label >= 2
        && !FILE_ENDINGS.contains(letters(bytes, label, to));
  }

  private static boolean isLetter(byte c) {
    return c < 0 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  }

  /** The last eight letters in lower case, packed into one long. */
  private static long letters(byte[] bytes, int from, int to) {
    long word = 0;
    for (int at = from; at < to; at++) {
      word = word << Byte.SIZE | (bytes[at] & 0xFF) | 0x20;
    }
    return word;
  }
}
