package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.Lines;
import org.urlonce.format.Lookahead;
import org.urlonce.format.Names;
import org.urlonce.format.Prefix;
import org.urlonce.format.table.Table;
import org.urlonce.format.table.TableHead;
import org.urlonce.key.KeyKind;
import org.urlonce.settings.Fields;
import org.urlonce.settings.Parsing;

/**
 * Picks the sheets of a workbook that a job reads, and reads the head of the table that they form.
 */
public final class WorkbookHead {
  private final String name;
  private final Parsing parsing;
  private final Workbook book;
  private final String tempDirectory;
  private final Consumer<String> notices;
  private final boolean isOneSheet;

  /** The filled sheets that are not read, so far. */
  private final List<Workbook.Tab> others = new ArrayList<>();

  private final JoinedHeader header = new JoinedHeader();
  private final List<WorkbookTable.Placed> placed = new ArrayList<>();
  private @Nullable Table firstTable;
  private boolean hasHostKeys;

  private WorkbookHead(
      String name,
      Parsing parsing,
      Workbook book,
      boolean isOneSheet,
      String tempDirectory,
      Consumer<String> notices) {
    this.name = name;
    this.parsing = parsing;
    this.book = book;
    this.isOneSheet = isOneSheet;
    this.tempDirectory = tempDirectory;
    this.notices = notices;
  }

  /**
   * Reads the head of a workbook, as its URLs or as a table.
   *
   * @param needsUrl whether a whole row is no use as a key
   * @param notices hears of the sheets that a lenient job skips
   */
  public static Head read(
      String name,
      Parsing parsing,
      Lookahead input,
      boolean needsUrl,
      String tempDirectory,
      Consumer<String> notices)
      throws IOException, BadRecordException {
    try (RandomFile file = input.openFile()) {
      if (file == null) {
        throw new IOException(
            "this is a workbook or zip archive, which is read from its end, so it cannot come from a pipe or standard input, or be compressed as a whole; name the plain file");
      }
      try (Workbook book = new Workbook(file, input.memory(), tempDirectory)) {
        List<Workbook.Tab> tabs = book.sheets(input.sheet());
        if (parsing.extract()) {
          return new Head(Layout.ofLines()).madeBy(new WorkbookUrls(tempDirectory, input.sheet()));
        } else if (parsing.delimiter() != null || parsing.escape() != null) {
          throw new UsageException(
              name + ": --delimiter and --escape have no meaning for a workbook");
        }
        return new WorkbookHead(
                name, parsing, book, !input.sheet().isEmpty(), tempDirectory, notices)
            .read(tabs, needsUrl);
      }
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
  }

  private Head read(List<Workbook.Tab> tabs, boolean needsUrl)
      throws IOException, BadRecordException {
    for (Workbook.Tab tab : tabs) {
      try (Sheet sheet = book.openSheet(tab)) {
        if (sheet.next()) {
          others.add(tab);
        }
      }
    }
    if (parsing.keys().isEmpty() && others.size() > 1) {
      throw new UsageException(
          name
              + ": it has several sheets; name one as "
              + nameOf(others.get(0))
              + ", name a column with --key, or take all URLs with --extract");
    } else if (others.isEmpty()) {
      return empty(needsUrl);
    }
    if (parsing.keys().stream().anyMatch(key -> Names.number(key) < 0) && !parsing.noHeader()) {
      joinSheets(false);
      if (placed.isEmpty()) {
        joinSheets(true);
      }
    }
    Head head = firstTable != null ? joined(firstTable) : alone(needsUrl);
    for (Workbook.Tab tab : others) {
      checkSkipped(tab);
    }
    return head;
  }

  /**
   * Adds the sheets that have the key's columns.
   *
   * @param takesSummaries whether a sheet counts whose "header" holds a URL while its key does not.
   *     That is mostly a summary, with a row such as "URL, https://example.com/".
   */
  private void joinSheets(boolean takesSummaries) throws IOException, BadRecordException {
    for (Iterator<Workbook.Tab> tabs = others.iterator(); tabs.hasNext(); ) {
      try (SheetHead sheet = new SheetHead(book, tabs.next(), parsing, false)) {
        TableHead keyOnly = sheet.reader(nameOf(sheet.tab), Fields.NONE);
        if (keyOnly.hasKey() && (!isSummary(sheet, keyOnly.read(false, false)) || takesSummaries)) {
          join(sheet, sheet.reader(nameOf(sheet.tab), parsing.fields()).read(false, false));
          tabs.remove();
        }
      }
    }
  }

  private boolean isSummary(SheetHead sheet, Head head) throws IOException {
    Table table = (Table) head.layout();
    return table.names().stream().anyMatch(cell -> cell.contains("://"))
        && kindOfFirstKey(sheet.tab, sheet.rowsIn(head), table.columns().get(0)) == KeyKind.OTHER;
  }

  private void join(SheetHead sheet, Head head) throws IOException {
    Table table = (Table) head.layout();
    List<String> names = JoinedHeader.namesOf(table);
    placed.add(
        new WorkbookTable.Placed(
            sheet.tab,
            sheet.rowsIn(head),
            table.columns(),
            names.size(),
            header.add(names, table.columns())));
    hasHostKeys |=
        kindOfFirstKey(sheet.tab, sheet.rowsIn(head), table.columns().get(0)) == KeyKind.HOST;
    firstTable = requireNonNullElse(firstTable, table);
  }

  private Head joined(Table first) {
    Table table =
        first.ofWorkbook(
            List.copyOf(header.names),
            List.copyOf(header.columns),
            new Slice().set(CsvRow.header(header.names)));
    Bytes top = table.header(List.of());
    return new Head(
        table,
        top.length(),
        Lines.count(top.array(), 0, top.length()),
        0,
        new WorkbookTable(tempDirectory, table, header.names.size(), true, List.copyOf(placed)));
  }

  /** Reads the first sheet as it is. If the key has a name, this fails as a CSV without it does. */
  private Head alone(boolean needsUrl) throws IOException, BadRecordException {
    boolean isNumbered = WorkbookTable.numberedKey(parsing).size() == parsing.keys().size();
    try (SheetHead sheet =
        new SheetHead(book, others.remove(isNumbered ? 0 : likeliest()), parsing, isNumbered)) {
      Head head = sheet.reader(nameOf(sheet.tab), parsing.fields()).read(false, needsUrl);
      Table table = ((Table) head.layout()).ofWorkbook();
      List<WorkbookTable.Placed> one =
          List.of(
              new WorkbookTable.Placed(
                  sheet.tab, sheet.rowsIn(head), table.columns(), 0, List.of()));
      return new Head(
          table,
          head.length(),
          head.lines(),
          head.blanks(),
          new WorkbookTable(tempDirectory, table, sheet.width, false, one));
    }
  }

  private Head empty(boolean needsUrl) throws IOException, BadRecordException {
    Head head =
        new TableHead(
                name,
                Format.CSV,
                parsing.with(parsing.fields(), ','),
                new Prefix(Lookahead.NOTHING))
            .read(false, needsUrl);
    return head.madeBy(
        new WorkbookTable(tempDirectory, (Table) head.layout(), 0, false, List.of()));
  }

  /** The index among {@link #others} of the sheet that the user most likely means. */
  private int likeliest() throws IOException {
    for (int index = 0; index < others.size(); index++) {
      if (showsUrls(others.get(index))) {
        return index;
      }
    }
    return 0;
  }

  private void checkSkipped(Workbook.Tab tab) throws IOException {
    if (showsUrls(tab)) {
      boolean isNamed = firstTable != null;
      String fault =
          nameOf(tab)
              + ": this sheet shows URLs, but "
              + (isNamed
                  ? "has no column '" + String.join("', '", parsing.keys()) + "'"
                  : "a column's number means the first sheet");
      if (!parsing.lenient()) {
        throw new UrlOnceException(
            fault
                + (isNamed ? "; add its own name for that column after a |, or name" : "; name")
                + " each sheet that you want after a slash. --lenient skips the others");
      }
      notices.accept(fault + "; it is skipped");
    }
  }

  /** Whether most rows below the first show a URL, or a host if the keys are hosts. */
  private boolean showsUrls(Workbook.Tab tab) throws IOException {
    long balance = 0;
    try (Sheet sheet = book.openSheet(tab)) {
      for (sheet.next(); sheet.next(); Heap.makeRoom(0)) {
        balance += sheet.cells.stream().anyMatch(this::isLikeKey) ? 1 : -1;
      }
    }
    return balance > 0;
  }

  private boolean isLikeKey(String cell) {
    KeyKind kind = cell.isEmpty() ? KeyKind.OTHER : kindOf(cell);
    return kind == KeyKind.URL
        || (kind == KeyKind.HOST && (hasHostKeys || cell.strip().startsWith("www.")));
  }

  private KeyKind kindOfFirstKey(Workbook.Tab tab, int above, int column) throws IOException {
    try (Sheet sheet = book.openSheet(tab)) {
      for (int row = 0; sheet.next(); row++) {
        if (row >= above && !sheet.cell(column).isEmpty()) {
          return kindOf(sheet.cell(column));
        }
      }
      return KeyKind.OTHER;
    }
  }

  private static KeyKind kindOf(String cell) {
    return KeyKind.ofStart(Slice.of(cell.strip().getBytes(UTF_8)));
  }

  private String nameOf(Workbook.Tab tab) {
    return isOneSheet ? name : name + "/" + tab.name();
  }
}
