package org.urlonce.format.extract;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.EnumSet;
import java.util.Set;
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

/**
 * Finds the URLs in a line or a cell, and passes each to a visitor as a slice of the same bytes.
 * For one thread.
 */
public final class UrlFinder {

  private static final LinkExtractor LINKS =
      LinkExtractor.builder().linkTypes(EnumSet.of(LinkType.URL, LinkType.WWW)).build();
  private static final long HTTP = Words.getLong("http://\0".getBytes(US_ASCII), 0);
  private static final long HTTPS = Words.getLong("https://".getBytes(US_ASCII), 0);
  private static final int WWW = Words.getInt("www.".getBytes(US_ASCII), 0);
  private static final Pattern WEB = Pattern.compile("(?i)https?://");
  private static final Pattern SCHEME = Pattern.compile("(?i)[a-z][a-z\\d+.-]*+://[^\n\r]++");
  private static final Pattern JOINED = Pattern.compile("(?i)[,;|](?=https?://|www\\.)");

  /** The shapes of a line that is taken whole, by where the line stands. */
  static final Set<LineShape> IN_PROSE = EnumSet.of(LineShape.DOCUMENT);

  static final Set<LineShape> IN_ELEMENT = EnumSet.of(LineShape.URL, LineShape.DOCUMENT);
  static final Set<LineShape> IN_TEXT = EnumSet.range(LineShape.URL, LineShape.DOCUMENT);
  static final Set<LineShape> IN_LIST = EnumSet.range(LineShape.URL, LineShape.DOUBTFUL);

  private final Consumer<Slice> visitor;
  private final Slice url = new Slice();

  public UrlFinder(Consumer<Slice> visitor) {
    this.visitor = visitor;
  }

  /**
   * Whether a text is surely one URL and nothing else, as nearly all lines in a file of URLs are.
   */
  static boolean isOneUrl(byte[] text, int from, int to) {
    if (to - from <= Long.BYTES) {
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

  /** Whether a text has "://" or "www.", without which it holds no URL but a bare host name. */
  static boolean mayHoldUrl(Slice text) {
    for (int dot = text.find('.');
        dot < text.to;
        dot = Words.find(text.array, dot + 1, text.to, '.', '.')) {
      if (dot >= text.from + 3 && (Words.getInt(text.array, dot - 3) | 0x202020) == WWW) {
        return true;
      }
    }
    return KeyKind.holdsScheme(text);
  }

  /**
   * Finds the URLs in some lines. A line, or a part of it between tabs, is one URL if it has one of
   * the {@code whole} shapes. A host name counts only as a line of its own.
   */
  void inLines(Slice lines, Set<LineShape> whole) {
    Slice line = new Slice();
    Slice part = new Slice();
    for (int start = lines.from, end; start < lines.to; start = end + 1) {
      end = Lines.end(lines.array, start, lines.to);
      Characters.trim(line.set(lines.array, start, end));
      for (int at = line.from, tab; at < line.to; at = tab + 1) {
        tab = Words.find(line.array, at, line.to, '\t', '\t');
        LineShape shape = LineShape.of(Characters.trim(part.set(line.array, at, tab)));
        if (whole.contains(shape) && (shape != LineShape.HOST || part.length() == line.length())) {
          visitor.accept(part);
        } else {
          inText(part);
        }
      }
    }
  }

  /**
   * Finds the URLs in a cell. A cell that starts with a URL and holds no other is taken whole,
   * spaces included. Any other cell is read line by line.
   */
  public void inCell(Slice cell) {
    if (!isWhole(cell)) {
      inLines(cell, IN_TEXT);
    }
  }

  /**
   * Like {@link #inCell}, for a JSON string. Bare host names do not count, because in JSON a word
   * with a dot is more often a file name.
   */
  void inString(Slice string) {
    if (!isWhole(string)) {
      inText(string);
    }
  }

  /** Takes the target of a link as it is, whatever it holds, unless it is relative. */
  public void inLink(Slice target) {
    String view = Characters.trim(url.set(target)).toLatin1();
    if (SCHEME.matcher(view).matches()
        || (view.startsWith("www.") && Lines.end(url.array, url.from, url.to) == url.to)) {
      visitor.accept(url);
    } else if (!view.startsWith("/") || view.startsWith("//")) {
      inText(target);
    }
  }

  /** Finds the URLs in any text, where white space ends a URL. */
  void inText(Slice text) {
    find(text, false);
  }

  /** Like {@link #inText}, for a script, in which quotes show exactly where a URL ends. */
  void inCode(Slice text) {
    find(text, true);
  }

  private void find(Slice text, boolean isCode) {
    if (!mayHoldUrl(text)) {
      return;
    }
    String view = JOINED.matcher(Characters.asAscii(text).replace('W', 'w')).replaceAll(" ");
    for (LinkSpan link : LINKS.extractLinks(view)) {
      int start =
          link.getType() == LinkType.WWW
              ? link.getBeginIndex()
              : startOfScheme(view, link.getBeginIndex());
      if (link.getType() == LinkType.URL || !isInsideName(view, start)) {
        int bound = boundByMarkup(view, start, link.getEndIndex(), isCode);
        int end = bound >= 0 ? bound : withoutEmphasis(text, view, start, link.getEndIndex());
        visitor.accept(url.set(text.array, text.from + start, text.from + end));
      }
    }
  }

  /** A word may be glued to the scheme. */
  private static int startOfScheme(String view, int begin) {
    Matcher web = WEB.matcher(view).region(begin, view.indexOf("://", begin) + 3);
    return web.find() && !view.startsWith("+", web.start() - 1) ? web.start() : begin;
  }

  /** Whether a "www." is in an e-mail address, or in a host name such as old-www.example.org. */
  private static boolean isInsideName(String view, int start) {
    return view.startsWith("@", start - 1)
        || (start > 1
            && view.charAt(start - 1) == '-'
            && Character.isLetterOrDigit(view.charAt(start - 2)));
  }

  /** Where a URL ends that stands in an attribute's quotes or in a Markdown link, or else -1. */
  private static int boundByMarkup(String view, int start, int end, boolean isCode) {
    char before = start == 0 ? ' ' : view.charAt(start - 1);
    if ((before == '"' || before == '\'') && (isCode || view.startsWith("=", start - 2))) {
      int at = start;
      while (at < view.length()
          && view.charAt(at) != before
          && view.charAt(at) > ' '
          && view.charAt(at) != '\\') {
        at++;
      }
      return at < view.length() && view.charAt(at) > ' ' ? at : -1;
    }
    int at = end;
    while (at < view.length() && ".,:;!?".indexOf(view.charAt(at)) >= 0) {
      at++;
    }
    return view.startsWith("](", start - 2) && view.startsWith(")", at) ? at : -1;
  }

  /** Markdown may put *, _ or | around a URL. */
  private static int withoutEmphasis(Slice text, String view, int start, int end) {
    int before = start == 0 ? ' ' : text.array[text.from + start - 1];
    while (view.charAt(end - 1) == '|'
        || ((before == '*' || before == '_')
            && (view.charAt(end - 1) == '.' || text.array[text.from + end - 1] == before))) {
      end--;
    }
    return end;
  }

  private boolean isWhole(Slice cell) {
    if (isOneUrl(cell.array, cell.from, cell.to)) {
      visitor.accept(cell);
      return true;
    } else if (!KeyKind.holdsScheme(cell)) {
      return false;
    }
    String view = Characters.trim(url.set(cell)).toLatin1();
    Matcher web = WEB.matcher(view);
    boolean isWhole =
        web.lookingAt()
            && web.end() < view.length()
            && !LineShape.hasSecondUrl(view.replace("\u00C2\u00A0", " "));
    if (isWhole) {
      visitor.accept(url);
    }
    return isWhole;
  }
}
