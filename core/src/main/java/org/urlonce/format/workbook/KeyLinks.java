package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KeyKind;

/**
 * Puts a link in the place of a key that only shows a word, such as "Website". Else all such rows
 * would be duplicates. A sheet's links are loaded only once such a cell comes.
 */
final class KeyLinks implements Closeable {
  private static final Pattern WEB = Pattern.compile("(?i)\\s*https?://");

  private final Workbook book;
  private final Workbook.Tab tab;
  private final List<Integer> columns;
  private final List<Links.Link> ofRow = new ArrayList<>();
  private @Nullable Links links;

  /** For the key's columns, or for all if there are none, since the key is then the whole row. */
  KeyLinks(Workbook book, Workbook.Tab tab, List<Integer> columns) {
    this.book = book;
    this.tab = tab;
    this.columns = columns;
  }

  /** Whether a cell's text is a URL or a host, and nothing else. */
  static boolean showsAddress(String text) {
    KeyKind kind = KeyKind.ofStart(Slice.of(text.strip().getBytes(UTF_8)));
    return kind == KeyKind.URL
        || (kind == KeyKind.HOST
            && !text.strip().matches("(?is)[^/]*(\\s.*|\\.(docx?|xlsx?|pptx?))"));
  }

  /** Changes the current row. A link that another part of the key shows is left where it is. */
  void replaceIn(Sheet row) throws IOException {
    List<Integer> key =
        !columns.isEmpty()
            ? columns
            : IntStream.concat(
                    IntStream.range(0, row.cells.size()).filter(row.texts::get),
                    row.unsaved.stream())
                .boxed()
                .toList();
    for (int column : key) {
      String link = showsAddress(row.cell(column)) ? null : linkOf(row, column);
      if (link != null && WEB.matcher(link).lookingAt()) {
        row.unsaved.clear(column);
        if (key.stream().noneMatch(other -> row.cell(other).strip().equals(link))) {
          row.set(column, link, true);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(links);
  }

  private @Nullable String linkOf(Sheet row, int column) throws IOException {
    LinkFormula formula = row.formulas.get(column);
    boolean isEmpty = row.cell(column).isEmpty() && !row.unsaved.get(column);
    if (isEmpty) {
      // A cell that was cleared keeps its link.
      return null;
    } else if (formula != null && formula.isComputed()) {
      throw new IOException(
          "sheet '"
              + tab.name()
              + "', cell "
              + row.nameOf(column)
              + ": a formula works out its link, which is not saved; name a column that shows the URL");
    } else if (formula != null) {
      return formula.targets().get(0);
    }
    links = links != null ? links : new Links(book, tab);
    ofRow.removeIf(link -> link.lastRow() < row.row);
    for (Links.Link link; (link = links.nextUpTo(row.row)) != null; ) {
      if (link.lastRow() >= row.row) {
        ofRow.add(link);
      }
    }
    return ofRow.stream()
        .filter(link -> link.firstColumn() <= column && column <= link.lastColumn())
        .map(Links.Link::url)
        .findFirst()
        .orElse(null);
  }
}
