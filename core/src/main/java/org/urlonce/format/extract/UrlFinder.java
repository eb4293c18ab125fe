package org.urlonce.format.extract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nibor.autolink.LinkExtractor;
import org.nibor.autolink.LinkSpan;
import org.nibor.autolink.LinkType;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.Lines;
import org.urlonce.key.KeyKind;
import org.urlonce.url.Domains;
import org.urlonce.url.Hosts;

/**
 * Finds the URLs in a line or a cell, and passes each to a visitor as a slice of the same bytes.
 * For one thread.
 */
public final class UrlFinder {
  private static final LinkExtractor LINKS =
      LinkExtractor.builder().linkTypes(EnumSet.of(LinkType.URL)).build();
  private static final long HTTP = Words.getLong("http://\0".getBytes(US_ASCII), 0);
  private static final long HTTPS = Words.getLong("https://".getBytes(US_ASCII), 0);
  private static final Pattern WEB = Pattern.compile("(?i)https?://");
  private static final Pattern JOINED = Pattern.compile("(?i)[,;|](?=https?://)");
  private static final Pattern FURTHER =
      Pattern.compile("(?i)[\n\r]|[\\s,;|(<\\[\"'][a-z]{2,9}://");
  private static final Pattern HOST =
      Pattern.compile(
          "(?:[\\p{L}\\d_-]{1,63}\\.){1,20}(\\p{L}[\\p{L}\\d-]{1,62})(?::\\d{1,5})?(?:[/?#]\\S*)?");

  /** Quotes, brackets and punctuation beyond ASCII that no URL in a text runs across. */
  private static final String ENDS =
      "\u00AB\u00BB\u201C\u201D\u201E\u3001\u3002\u300A\u300B\u300C\u300D\u3010\u3011\uFF01\uFF08\uFF09\uFF0C\uFF1B\uFF1F";

  /** Punctuation beyond ASCII that may occur inside a URL, but not at its end. */
  private static final String INNER = "\u2018\u2019\u2026";

  private final Consumer<Slice> visitor;
  private final Slice url = new Slice();
  private final Hosts hosts = new Hosts(true);

  public UrlFinder(Consumer<Slice> visitor) {
    this.visitor = visitor;
  }

  /**
   * Whether a text is surely one URL and nothing else, as nearly all lines in a file of URLs are.
   */
  static boolean isOneUrl(byte[] text, int from, int to) {
    if (to - from <= Long.BYTES || ".:?!*".indexOf(text[to - 1]) >= 0) {
      return false;
    }
    long start = Words.getLong(text, from);
    long others = start == HTTPS || (start << Byte.SIZE >>> Byte.SIZE) == HTTP ? 0 : 1;
    for (int at = from + Long.BYTES - 1; at < to; at += Long.BYTES) {
      long word = Words.getLong(text, Math.min(at, to - Long.BYTES));
      others |=
          Words.others(
              Words.between(word, 'a', 'z')
                  | Words.between(word, '-', ':')
                  | Words.between(word, '?', 'Z')
                  | Words.between(word, '#', '&')
                  | Words.between(word, '=', '=')
                  | Words.between(word, '_', '_'));
    }
    return others == 0;
  }

  /**
   * Finds the URLs in a line, where white space ends a URL. A host name counts if it is the whole
   * line.
   */
  public void inLine(Slice line) {
    if (inText(line) == 0) {
      asHost(line);
    }
  }

  /**
   * Finds the URLs in a cell. A cell that starts with a URL and holds no other is taken whole,
   * spaces included. Any other cell is read line by line.
   */
  public void inCell(Slice cell) {
    Slice line = new Slice();
    for (int at = isWhole(cell) ? cell.to : cell.from; at < cell.to; at = line.to + 1) {
      inLine(line.set(cell.array, at, Lines.end(cell.array, at, cell.to)));
    }
  }

  /**
   * Like {@link #inCell}, for a JSON string. Bare host names do not count, because in JSON a word
   * with a dot is more often a file name.
   */
  public void inString(Slice string) {
    if (!isWhole(string)) {
      inText(string);
    }
  }

  /** Finds the URLs with a scheme in any text, and returns how many there were. */
  public int inText(Slice text) {
    if (!KeyKind.holdsScheme(text)) {
      return 0;
    }
    String view = JOINED.matcher(asAscii(text)).replaceAll(" ");
    int found = 0;
    for (LinkSpan link : LINKS.extractLinks(view)) {
      int end = link.getEndIndex();
      // A word may be glued to the scheme, and Markdown may put *, _ or | around a URL.
      Matcher web =
          WEB.matcher(view)
              .region(link.getBeginIndex(), view.indexOf("://", link.getBeginIndex()) + 3);
      int start =
          web.find() && !view.startsWith("+", web.start() - 1) ? web.start() : link.getBeginIndex();
      int before = start == 0 ? ' ' : text.array[text.from + start - 1];
      while (view.charAt(end - 1) == '|'
          || ((before == '*' || before == '_')
              && (view.charAt(end - 1) == '.' || text.array[text.from + end - 1] == before))) {
        end--;
      }
      visitor.accept(url.set(text.array, text.from + start, text.from + end));
      found++;
    }
    return found;
  }

  private boolean isWhole(Slice cell) {
    if (isOneUrl(cell.array, cell.from, cell.to)) {
      visitor.accept(cell);
      return true;
    } else if (!KeyKind.holdsScheme(cell)) {
      return false;
    }
    String view = trim(cell).toLatin1();
    Matcher web = WEB.matcher(view);
    boolean isWhole =
        web.lookingAt()
            && web.end() < view.length()
            && !FURTHER.matcher(view.replace("\u00C2\u00A0", " ")).find();
    if (isWhole) {
      visitor.accept(url);
    }
    return isWhole;
  }

  private void asHost(Slice text) {
    if (text.find('.') < text.to) {
      Matcher host = HOST.matcher(trim(text).toString());
      if (host.matches() && isTopLevel(host.group(1))) {
        visitor.accept(url);
      }
    }
  }

  private boolean isTopLevel(String label) {
    Slice host = new Slice();
    return hosts.find(Slice.of(label.getBytes(UTF_8)), host) && Domains.isTopLevel(host);
  }

  /** Points {@link #url} at a text, less any Unicode white space at its ends. */
  private Slice trim(Slice text) {
    url.set(text);
    while (!url.isEmpty() && isSpace(characterAt(url, url.from))) {
      url.from += lengthAt(url, url.from);
    }
    for (int last = url.to - 1; last >= url.from; last--) {
      if ((url.array[last] & 0xC0) != 0x80) {
        if (last + lengthAt(url, last) != url.to || !isSpace(characterAt(url, last))) {
          break;
        }
        url.to = last;
      }
    }
    return url;
  }

  /**
   * The text with one ASCII character for each byte, so that offsets stay the same. Any other
   * character is replaced by ASCII that the link library treats in the way we want.
   */
  private static String asAscii(Slice text) {
    byte[] view = text.toArray();
    for (int at = 0, length; at < view.length; at += length) {
      length = lengthAt(text, text.from + at);
      if (view[at] < 0) {
        char c = characterAt(text, text.from + at);
        Arrays.fill(
            view,
            at,
            at + length,
            (byte) (isSpace(c) || ENDS.indexOf(c) >= 0 ? ' ' : INNER.indexOf(c) >= 0 ? '.' : '_'));
      }
    }
    return new String(view, ISO_8859_1);
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\u200B' || c == '\uFEFF';
  }

  /** The length in bytes of the UTF-8 character at {@code at}. */
  private static int lengthAt(Slice text, int at) {
    int end = at + 1;
    while (text.array[at] < 0
        && end < Math.min(text.to, at + 4)
        && (text.array[end] & 0xC0) == 0x80) {
      end++;
    }
    return end - at;
  }

  private static char characterAt(Slice text, int at) {
    return text.array[at] >= 0
        ? (char) text.array[at]
        : new String(text.array, at, lengthAt(text, at), UTF_8).charAt(0);
  }
}
