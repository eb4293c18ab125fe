package org.urlonce.format.recognize;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Format;
import org.urlonce.Output;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.json.JsonScanner;
import org.urlonce.format.table.Table;
import org.urlonce.settings.Writing;

/** Refuses an output whose name promises another format than is written. */
public final class FileNames {
  private static final Set<String> OFFICE_ENDINGS =
      Set.of(
          ".xlsx",
          ".xlsm",
          ".xlsb",
          ".xltx",
          ".docx",
          ".docm",
          ".dotx",
          ".pptx",
          ".pptm",
          ".odt",
          ".ods",
          ".odp",
          ".epub",
          ".numbers",
          ".pages");

  private final Writing writing;
  private final List<String> inputs;
  private @Nullable Set<String> inputEndings;

  FileNames(Writing writing, List<String> inputs) {
    this.writing = writing;
    this.inputs = inputs;
  }

  /**
   * Whether to check if a file is a zip archive. A file that was found in a directory, and not
   * named by the user, is checked only if its name ends in .zip or .wacz.
   */
  public static boolean mayBeArchive(String name, boolean wasNamed) {
    String ending = Format.endingOf(name);
    return Compression.ofFile(name) == Compression.NONE
        && (ending.equals(".zip")
            || ending.equals(".wacz")
            || (wasNamed
                && Format.ofFile(name).isPlain()
                && !ending.equals(".txt")
                && !OFFICE_ENDINGS.contains(ending)));
  }

  /** Whether a file has the name of a split zip archive's part, whose bytes may look like text. */
  static boolean isPartOfArchive(String name) {
    return !name.isEmpty()
        && Character.isDigit(name.charAt(name.length() - 1))
        && name.matches("(?is).*\\.(z\\d{2,}|zip\\.\\d{3})");
  }

  /** Whether a file's name says that it is Parquet. */
  public static boolean promisesColumns(Path file) {
    return Format.ofFile(file.toString()) == Format.PARQUET;
  }

  /** Refuses a name that promises text where columns are written, or the other way round. */
  public static void checkColumns(Path file, boolean writesColumns) {
    String name = file.toString();
    boolean promisesText =
        List.of(".txt", ".json").contains(Format.endingOf(name))
            || !Format.ofFile(name).isPlain()
            || Compression.ofFile(name) != Compression.NONE;
    if (writesColumns && promisesText && !promisesColumns(file)) {
      throw new UsageException(
          file
              + ": the rows are written as Parquet; end the name in .parquet, or add --print-key for plain text");
    } else if (!writesColumns && promisesColumns(file)) {
      throw new UsageException(
          file
              + ": urlonce writes .parquet only as a copy of Parquet rows; end the name in .txt, .csv or the like");
    }
  }

  /** Refuses a name for {@code --removed} that promises another format. */
  public static void checkTsv(Path file) {
    Format promised = Format.ofFile(file.toString());
    if (!promised.isPlain() && promised != Format.TSV) {
      throw new UsageException(
          file + ": --removed writes tsv, not " + promised + "; end the name in .tsv");
    }
  }

  /** Checks that the names of the text outputs suit an input with this head and first line. */
  void checkRecords(Head head, IOSupplier<Slice> firstLine) throws IOException {
    if (writing.output() instanceof Output.FileOutput file) {
      check(file.path(), head, writing.printKey(), firstLine);
    }
    if (writing.duplicates() != null) {
      check(writing.duplicates(), head, head.layout().rendering().isCopied(), firstLine);
    }
  }

  private void check(Path file, Head head, boolean writesKeys, IOSupplier<Slice> firstLine)
      throws IOException {
    Layout layout = head.layout();
    boolean isUrls = head.isConverted() && layout.isPlain();
    String ending = Format.endingOf(file.toString());
    Format promised = Format.ofFile(file.toString());
    if (ending.equals(".xml") && isUrls) {
      throw new UsageException(file + ": the URLs are written as plain text; end the name in .txt");
    } else if ((promised != Format.JSONL && !promised.isTable())
        || (layout.rendering().isCopied() && !writesKeys)) {
      return;
    }
    Format written = writesKeys || isUrls ? Format.LINES : formatOf(layout, firstLine);
    inputEndings =
        requireNonNullElseGet(
            inputEndings, () -> inputs.stream().map(Format::endingOf).collect(Collectors.toSet()));
    boolean suits =
        written == promised
            || inputEndings.contains(ending)
            || (promised.isTable() && suitsTable(promised, written, layout));
    if (!suits) {
      throw new UsageException(
          file
              + ": the records are written as "
              + written
              + ", not "
              + promised
              + "; end the name in "
              + written.extension());
    }
  }

  /**
   * The format in which records are written. JSON Lines with no key have a plain layout, so the
   * first line is checked for JSON.
   */
  private static Format formatOf(Layout layout, IOSupplier<Slice> firstLine) throws IOException {
    Slice line = layout.isPlain() ? firstLine.get() : new Slice();
    JsonScanner json = new JsonScanner().over(line);
    int end = json.value(line.from);
    boolean isJson =
        json.peek(line.from) == '{'
            || (json.peek(line.from) == '[' && (end == line.to || end == ~line.to));
    return isJson ? Format.JSONL : layout.format();
  }

  private static boolean suitsTable(Format promised, Format written, Layout layout) {
    if (written.isTable() && layout instanceof Table table) {
      return table.names().size() < 2 || table.separator() == (promised == Format.TSV ? '\t' : ',');
    }
    return written != Format.JSONL;
  }
}
