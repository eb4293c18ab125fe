package org.urlonce.format.extract;

import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.LineSplitter;
import org.urlonce.format.Lines;
import org.urlonce.format.Records;
import org.urlonce.format.Splitter;
import org.urlonce.key.KeySteps;

/**
 * The layout of a text whose records are the URLs in it. The URLs are found in place, so the text
 * is read on all threads, as a plain file is.
 *
 * @param list whether the text is a list of URLs
 * @param isMail whether it starts as mail does, so that a later message in it may be encoded
 */
public record UrlsInText(SeedList list, boolean isMail) implements Layout {
  /**
   * The most URLs in one line. A position has room for only a limited number of records in a chunk,
   * and the rest of the chunk needs some of that room.
   */
  private static final int MOST_IN_LINE = 500_000;

  @Override
  public Format format() {
    return Format.LINES;
  }

  @Override
  public boolean picksUrls() {
    return true;
  }

  @Override
  public @Nullable KeyFinder newKeyFinder(KeySteps steps) {
    return Layout.ofLines().newKeyFinder(steps);
  }

  @Override
  public Splitter newSplitter() {
    LineSplitter byLines = new LineSplitter(Format.LINES, null);
    return new Splitter() {
      private @Nullable Records lines;

      @Override
      public int cut(byte[] bytes, int length, int wanted, boolean last) {
        int cut = byLines.cut(bytes, length, wanted, last);
        return list.isKnown() ? cut : firstDoubtful(bytes, cut);
      }

      @Override
      public int guessStart(byte[] bytes, int length, boolean last) {
        return byLines.guessStart(bytes, length, last);
      }

      @Override
      public void split(Records records) throws BadRecordException {
        lines =
            lines != null && lines.bytes().equals(records.bytes())
                ? lines
                : new Records(records.bytes());
        byLines.split(lines);
        pick(lines, records);
      }
    };
  }

  /** The start of the first line that must wait until it is known whether the text is a list. */
  private static int firstDoubtful(byte[] bytes, int length) {
    Slice part = new Slice();
    for (int line = 0, end; line < length; line = Lines.after(bytes, end, length)) {
      end = Lines.end(bytes, line, length);
      for (int at = line, tab; at < end; at = tab + 1) {
        tab = Words.find(bytes, at, end, '\t', '\t');
        if (LineShape.of(Characters.trim(part.set(bytes, at, tab))) == LineShape.DOUBTFUL) {
          return line;
        }
      }
    }
    return length;
  }

  private void pick(Records lines, Records urls) throws BadRecordException {
    urls.clear();
    urls.addLines(lines.lines());
    if (!lines.isDense()) {
      urls.markGap();
    }
    UrlFinder finder = new UrlFinder(url -> urls.add(url.from, url.to));
    Slice text = new Slice();
    byte[] bytes = lines.bytes().array();
    for (int line = 0; line < lines.count(); line++) {
      if (UrlFinder.isOneUrl(bytes, lines.start(line), lines.end(line))) {
        urls.add(lines.start(line), lines.end(line));
        continue;
      }
      int before = urls.count();
      urls.markGap();
      if (isMail && Mail.namesEncoding(lines.text(line, text))) {
        throw new BadRecordException(
            lines.start(line),
            "this mail is in a transfer encoding, which breaks its URLs; save its text with a mail program");
      }
      finder.inLines(lines.text(line, text), list.isYes() ? UrlFinder.IN_LIST : UrlFinder.IN_TEXT);
      if (urls.count() - before > MOST_IN_LINE) {
        throw new BadRecordException(
            lines.start(line),
            "it has over " + MOST_IN_LINE + " URLs, which are too many for one line");
      }
    }
  }
}
