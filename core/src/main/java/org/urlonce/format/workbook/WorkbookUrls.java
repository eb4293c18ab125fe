package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BoundedXml;
import org.urlonce.format.Extractor;
import org.urlonce.format.extract.UrlLines;
import org.urlonce.work.Budget;

/**
 * Takes the URLs out of all sheets of a workbook: for each row, the URLs in its cells and then the
 * targets of its hyperlinks.
 *
 * @param tempDirectory see {@link Workbook}
 * @param only the name of the one sheet to read, or nothing for all
 */
public record WorkbookUrls(String tempDirectory, String only) implements Extractor {

  @Override
  public long codeBytes() {
    return BoundedXml.CODE_BYTES;
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget)
      throws IOException {
    Workbook book = new Workbook(file.get(), budget.bytes(), tempDirectory);
    return new Walk(book, book.sheets(only).iterator());
  }

  private static final class Walk extends UrlLines {
    private final Workbook book;

    /** The URLs of the current row. A hyperlink that only repeats one of them adds no record. */
    private final Set<String> ofRow = new HashSet<>();

    private final Iterator<Workbook.Tab> tabs;
    private @Nullable Sheet sheet;
    private @Nullable Links links;
    private boolean hasRow;
    private boolean readsLink;

    Walk(Workbook book, Iterator<Workbook.Tab> tabs) {
      this.tabs = tabs;
      this.book = book;
    }

    @Override
    protected boolean advance() throws IOException {
      if (sheet == null || links == null) {
        return openNext();
      }
      Links.Link link = links.nextUpTo(hasRow ? sheet.row : Integer.MAX_VALUE);
      if (link != null) {
        readLink(link.url());
      } else if (hasRow) {
        readRow(sheet);
      } else {
        IOUtils.close(sheet, links);
        sheet = null;
      }
      return true;
    }

    @Override
    protected void found(Slice url) {
      if (ofRow.add(url.toLatin1()) || !readsLink) {
        super.found(url);
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(sheet, book);
    }

    private boolean openNext() throws IOException {
      if (!tabs.hasNext()) {
        book.checkTexts();
        return false;
      }
      Workbook.Tab tab = tabs.next();
      links = new Links(book, tab);
      sheet = book.openSheet(tab);
      readRow(sheet);
      return true;
    }

    private void readRow(Sheet rows) throws IOException {
      ofRow.clear();
      hasRow = rows.next();
      readsLink = false;
      rows.cells.forEach(cell -> finder.inCell(Slice.of(cell.getBytes(UTF_8))));
      rows.formulas.values().forEach(formula -> formula.targets().forEach(this::readLink));
    }

    private void readLink(String link) {
      readsLink = true;
      finder.inLink(Slice.of(link.getBytes(UTF_8)));
    }
  }
}
