package org.urlonce.format.extract;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Extractor;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.Records;
import org.urlonce.format.Splitter;
import org.urlonce.format.Texts;
import org.urlonce.work.Budget;

/**
 * Takes the URLs out of the cells of a table, the fields of an index, or the lines of Markdown.
 *
 * @param head the head of the file in its own format
 * @param kind whether the texts of its records are cells, fields or Markdown
 */
public record RecordUrls(Head head, Kind kind) implements Extractor {
  private static final int STEP = 64 << 10;

  /** A record is in memory in several forms: as written, decoded, and as the URL finder sees it. */
  private static final int COPIES = 6;

  /** How a text is read. */
  public enum Kind {
    CELL,
    FIELD,
    MARKDOWN,
    /** Markdown that is a {@link SeedList}. */
    MARKDOWN_LIST
  }

  @Override
  public long codeBytes() {
    return head.extractor() == null
        ? (head.layout().isPlain() ? MarkupUrls.CODE_BYTES : 0)
        : head.extractor().codeBytes();
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget)
      throws IOException {
    return head.extractor() == null
        ? new Walk(content, budget.bytes() / COPIES)
        : new Walk(
            head.extractor().lines(content, file, budget.share(0.75)), budget.bytes() / 4 / COPIES);
  }

  private final class Walk extends UrlLines {
    private final InputStream text;
    private final long longest;
    private final Layout layout = head.layout();
    private final Splitter splitter = layout.newSplitter();
    private final Texts texts = layout.newTexts();
    private final Records records = new Records();
    private final Bytes waiting = new Bytes();
    private final MarkdownLinks markdown = new MarkdownLinks(finder);
    private long linesDone = -1;
    private boolean ended;

    Walk(InputStream text, long longest) {
      this.text = text;
      this.longest = longest;
    }

    @Override
    protected boolean hasMoreAtHand() {
      return false;
    }

    @Override
    protected boolean advance() throws IOException {
      if (linesDone < 0) {
        finder.inText(Slice.of(text.readNBytes(head.length())));
        linesDone = head.lines();
      }
      int cut = fill();
      records.bytes().clear().ensure(cut + Records.PADDING);
      records.bytes().add(waiting.array(), 0, cut);
      System.arraycopy(waiting.array(), cut, waiting.array(), 0, waiting.length() - cut);
      waiting.setLength(waiting.length() - cut);
      try {
        splitter.split(records);
        Slice record = new Slice();
        for (int index = 0; index < records.count(); index++) {
          texts.forEach(records.text(index, record), this::read);
        }
      } catch (BadRecordException e) {
        throw explain(e);
      }
      linesDone += records.lines();
      return cut > 0;
    }

    /** Reads until some records are whole, and returns their length. */
    private int fill() throws IOException {
      for (int cut; ; ) {
        waiting.ensure(Math.max(STEP, waiting.length() / 2) + Records.PADDING);
        cut =
            waiting.length() == 0
                ? 0
                : splitter.cut(waiting.array(), waiting.length(), STEP, ended);
        if (cut > 0 || ended) {
          return cut;
        } else if (waiting.length() > longest) {
          throw explain(
              new BadRecordException(
                  0,
                  layout.tooLong()
                      + " longer than "
                      + longest
                      + " bytes; a larger --memory raises that limit"));
        }
        // Read a long record in growing steps, since each search for its end starts over.
        int count =
            waiting.length() < STEP
                ? text.read(waiting.array(), waiting.length(), STEP)
                : text.readNBytes(waiting.array(), waiting.length(), waiting.length() / 2);
        ended = count <= 0;
        waiting.setLength(waiting.length() + Math.max(0, count));
        if (ended && waiting.length() > 0) {
          waiting.add(layout.endAfter(waiting.array()[waiting.length() - 1]).getBytes(US_ASCII));
        }
      }
    }

    private void read(Slice value) {
      switch (kind) {
        case CELL -> finder.inCell(value);
        case FIELD -> finder.inString(value);
        case MARKDOWN -> markdown.find(value, UrlFinder.IN_TEXT);
        case MARKDOWN_LIST -> markdown.find(value, UrlFinder.IN_LIST);
      }
    }

    private IOException explain(BadRecordException fault) {
      return new IOException(fault.at(layout, linesDone, records.bytes().array()));
    }
  }
}
