package org.urlonce.format.workbook;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.Lookahead;
import org.urlonce.format.Names;
import org.urlonce.format.Start;
import org.urlonce.format.table.Table;
import org.urlonce.format.table.TableHead;
import org.urlonce.settings.Parsing;

/**
 * Picks the sheets of a workbook that a job reads, and reads the head of the table that they form.
 */
public final class WorkbookHead {
  /** The header must be within this many non-empty rows of the top. */
  private static final int SEARCHED_ROWS = 100;

  private final String name;
  private final Parsing parsing;
  private final List<String> header = new ArrayList<>();
  private final List<WorkbookTable.Placed> sheets = new ArrayList<>();

  /** The names of the key's columns, as the first picked sheet spells them. */
  private final List<String> keys;

  private List<String> widestTopRow = List.of();
  private int filledSheets;

  private WorkbookHead(String name, Parsing parsing) {
    this.name = name;
    this.parsing = parsing;
    this.keys = new ArrayList<>(parsing.keys());
  }

  /**
   * Reads the head of a workbook, as its URLs or as a table.
   *
   * @param needsUrl whether a whole row is no use as a key
   */
  public static Head read(
      String name, Parsing parsing, Lookahead input, boolean needsUrl, String tempDirectory)
      throws IOException, BadRecordException {
    try (RandomFile file = input.openFile()) {
      if (file == null) {
        throw new IOException(
            "this is a workbook or zip archive, which is read from its end, so it cannot come from a pipe or standard input, or be compressed as a whole; name the plain file");
      }
      WorkbookHead search = new WorkbookHead(name, parsing);
      try (Workbook book = new Workbook(file, input.memory(), tempDirectory)) {
        if (parsing.extract()) {
          return new Head(Layout.ofLines()).madeBy(new WorkbookUrls(tempDirectory));
        }
        search.pickSheets(book);
      }
      WorkbookTable table =
          new WorkbookTable(tempDirectory, List.copyOf(search.header), List.copyOf(search.sheets));
      try (InputStream text =
          table.lines(InputStream.nullInputStream(), () -> file, input.memory())) {
        Head head =
            new TableHead(
                    name,
                    Format.CSV,
                    parsing.with(search.keys, ','),
                    new Start(over(text, input.memory())))
                .read(false, needsUrl);
        return new Head(
            ((Table) head.layout()).ofWorkbook(),
            head.length(),
            head.lines(),
            head.blanks(),
            table);
      }
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
  }

  private void pickSheets(Workbook book) throws IOException {
    if (parsing.delimiter() != null || parsing.escape() != null) {
      throw new UsageException(name + ": --delimiter and --escape have no meaning for a workbook");
    }
    boolean isNamed = keys.stream().anyMatch(key -> Names.number(key) < 0);
    for (String file : book.sheets) {
      try (Sheet sheet = book.openSheet(file)) {
        List<String> found = null;
        int above = 0;
        // A title may hold the name too, so the last of several such rows in a run is the header.
        for (int row = 1;
            row <= (isNamed ? SEARCHED_ROWS : 1)
                && (found == null || above == row - 1)
                && sheet.next();
            row++) {
          filledSheets += row == 1 ? 1 : 0;
          widestTopRow =
              filledSheets == 1 && sheet.cells.size() > widestTopRow.size()
                  ? List.copyOf(sheet.cells)
                  : widestTopRow;
          if (isNamed && isHeader(sheet.cells)) {
            found = sheet.cells.stream().map(String::strip).toList();
            above = row;
          }
        }
        if (found != null) {
          takeHeader(file, above, found);
        } else if (!isNamed && sheets.isEmpty() && filledSheets > 0) {
          sheets.add(new WorkbookTable.Placed(file, 0, List.of()));
        }
      }
    }
    if (isNamed && sheets.isEmpty() && filledSheets > 0) {
      throw Names.noSuchColumn(name, String.join("', '", keys), widestTopRow, "");
    } else if (keys.isEmpty() && filledSheets > 1) {
      throw new UsageException(
          name
              + ": it has several sheets; name a column with --key, or take all URLs with --extract");
    }
  }

  /**
   * Whether a row has the key's names and no URL. A summary row such as "URL, https://example.com/"
   * is not a header.
   */
  private boolean isHeader(List<String> cells) {
    return cells.stream().noneMatch(cell -> cell.contains("://"))
        && parsing.keys().stream()
            .allMatch(key -> Names.number(key) >= 0 || columnOf(key, cells) >= 0);
  }

  private static int columnOf(String key, List<String> names) {
    return Parsing.namesOf(key).stream()
        .mapToInt(each -> Names.indexOf(each, names))
        .filter(index -> index >= 0)
        .findFirst()
        .orElse(-1);
  }

  /** Adds a sheet to the table, along with those of its columns that the table lacks. */
  private void takeHeader(String file, int row, List<String> cells) {
    List<String> names = new ArrayList<>(cells);
    for (int part = 0; part < keys.size(); part++) {
      int column =
          Names.number(parsing.keys().get(part)) < 0
              ? columnOf(parsing.keys().get(part), cells)
              : -1;
      if (column >= 0 && sheets.isEmpty()) {
        keys.set(part, cells.get(column));
      } else if (column >= 0) {
        names.set(column, keys.get(part));
      }
    }
    Map<String, Deque<Integer>> free = new HashMap<>();
    IntStream.range(0, header.size())
        .forEach(
            column ->
                free.computeIfAbsent(Names.fold(header.get(column)), any -> new ArrayDeque<>())
                    .add(column));
    List<Integer> columns = new ArrayList<>();
    for (String own : names) {
      Integer known = free.getOrDefault(Names.fold(own), new ArrayDeque<>()).poll();
      columns.add(known != null ? known : header.size());
      if (known == null) {
        header.add(own);
      }
    }
    sheets.add(new WorkbookTable.Placed(file, row, List.copyOf(columns)));
  }

  private static Lookahead over(InputStream text, long memory) {
    Bytes bytes = new Bytes();
    return new Lookahead() {
      @Override
      public Bytes bytes() {
        return bytes;
      }

      @Override
      public boolean more() throws IOException {
        int before = bytes.length();
        if (before > memory / 2) {
          throw new IOException(
              "its first rows are too long for the memory; give a larger --memory");
        }
        return bytes.add(text.readNBytes(Math.max(4 << 10, before / 2))).length() > before;
      }
    };
  }
}
