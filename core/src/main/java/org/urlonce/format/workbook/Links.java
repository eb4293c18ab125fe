package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;

/**
 * The links behind a sheet's cells, in the order of their rows. The sheet lists them after its
 * rows, and another file has their targets.
 */
final class Links implements Closeable {
  private static final Pattern LETTERS = Pattern.compile("\\D");

  /** For each link, the name of its cells, a line break and its URL. */
  private final TextList urls;

  /** For each link, its row in the high 32 bits and its index in {@link #urls} in the low 32. */
  private long[] order = new long[16];

  private int next;

  /** A link on a cell, or on a range of cells. Columns count from 0. */
  record Link(int firstColumn, int lastColumn, int lastRow, String url) {}

  Links(Workbook book, Workbook.Tab sheet) throws IOException {
    urls = book.newList();
    KeyTable numbers = new KeyTable(1, book.share);
    KeyHash hash = KeyHash.random();
    try (TextList targets = book.newList();
        Part relations = book.openRelations(sheet.file())) {
      while (relations != null && relations.find("Relationship")) {
        Slice id = Slice.of(relations.get("Id").getBytes(UTF_8));
        if (relations.get("Type").endsWith("/hyperlink") && !numbers.find(hash.of(id), id)) {
          numbers.add(hash.of(id), id);
          numbers.setValue(0, targets.size());
          targets.add(relations.get("Target"));
          checkRoom(numbers.bytes(), 2 * book.share);
        }
      }
      try (Part cells = numbers.isEmpty() ? null : book.open(sheet.file())) {
        while (cells != null && cells.find("hyperlink")) {
          Slice id = Slice.of(cells.get("id").getBytes(UTF_8));
          if (numbers.find(hash.of(id), id)) {
            // Excel stores a URL's fragment apart, as the link's location. Others store it twice.
            String target = targets.get((int) numbers.value(0));
            boolean isWhole = cells.get("location").isEmpty() || target.contains("#");
            add(cells.get("ref").strip(), isWhole ? target : target + "#" + cells.get("location"));
            checkRoom((long) Long.BYTES * order.length, book.share);
          }
        }
      }
    }
    Arrays.sort(order, 0, urls.size());
  }

  /** The next link, if it starts in this row or above. */
  @Nullable Link nextUpTo(int row) throws IOException {
    if (next == urls.size() || order[next] >> Integer.SIZE > row) {
      return null;
    }
    String[] link = urls.get((int) order[next++]).split("\n", 2);
    String last = link[0].substring(link[0].indexOf(':') + 1);
    return new Link(Sheet.columnOf(link[0], -1), Sheet.columnOf(last, -1), rowOf(last), link[1]);
  }

  @Override
  public void close() throws IOException {
    urls.close();
  }

  private void add(String cell, String url) throws IOException {
    order = urls.size() < order.length ? order : Arrays.copyOf(order, 2 * order.length);
    order[urls.size()] =
        (long) rowOf(cell.substring(0, (cell + ":").indexOf(':'))) << Integer.SIZE | urls.size();
    urls.add(cell + "\n" + url);
  }

  private static int rowOf(String cell) {
    return Sheet.number(LETTERS.matcher(cell).replaceAll(""), 0);
  }

  private static void checkRoom(long bytes, long room) throws IOException {
    if (bytes > room) {
      throw new IOException("a sheet has too many links for the memory; give a larger --memory");
    }
  }
}
