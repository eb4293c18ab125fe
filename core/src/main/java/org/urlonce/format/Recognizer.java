package org.urlonce.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;
import org.urlonce.settings.Parsing;

/**
 * Decides what a file or pipe is, for inputs and lists alike. An option decides first, then content
 * that leaves no doubt, and then the name.
 */
final class Recognizer {
  private static final int LONGEST_HEADER = 4 << 10;

  /** A key with its time, or with the dash for none. */
  private static final String ANSWER = ".*\t(-|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z)";

  private final String name;
  private final boolean marked;
  private final Lookahead input;
  private final boolean meansUrls;
  private Content content = Content.TEXT;

  /**
   * Looks at one input, which if {@code marked} began with a byte-order mark.
   *
   * @param meansUrls whether the job takes keys apart as URLs
   */
  Recognizer(String name, boolean marked, Lookahead input, boolean meansUrls) {
    this.meansUrls = meansUrls;
    this.name = name;
    this.marked = marked;
    this.input = input;
  }

  String name() {
    return name;
  }

  /** What was found in it. */
  Content content() {
    return content;
  }

  /**
   * Reads the head of an input.
   *
   * @param needsUrl whether the job treats keys as URLs, so that a whole row is no use as one
   * @param meetsUrls whether they are compared with lists that are taken to hold URLs
   */
  Head input(Parsing parsing, boolean needsUrl, boolean meetsUrls)
      throws IOException, BadRecordException {
    Format format = told(parsing, "--format");
    if (format == null) {
      boolean needsCell = meansUrls || !parsing.keys().isEmpty() || meetsUrls;
      format = needsCell && content == Content.TEXT ? tableOrLines(parsing) : Format.LINES;
    }
    if (content == Content.JSON_OBJECTS
        && parsing.format() == null
        && (meansUrls || !parsing.rankField().isEmpty())) {
      format = Format.JSONL;
    }
    return head(format, parsing, needsUrl, Layout.Plain::new);
  }

  /** Reads the head of an input whose keys a store is to forget. */
  Head keysToForget(Parsing parsing) throws IOException, BadRecordException {
    Head head = input(parsing, true, false);
    if (!(head.layout() instanceof Layout.Plain plain)) {
      return head;
    } else if (parsing.format() == null && firstLine().matches(ANSWER)) {
      throw new UsageException(
          name
              + ": its lines end with when they were seen; take that off with cut -f1, or give --format lines");
    }
    return new Head(new PrintedKeys(plain.format(), PrintedKeys.ANY));
  }

  /**
   * Reads the head of a list. If nothing tells its format, it is a table if it fits one, and a
   * plain list if not.
   *
   * @param job the job's settings
   * @param isInput whether the job has an input of the same name, and so has said what it is
   * @param inputs the inputs' format, as far as that is known
   * @param table the inputs' layout, if that is known and is a table
   */
  Head list(Parsing job, boolean isInput, Format inputs, @Nullable Table table)
      throws IOException, BadRecordException {
    Parsing parsing = job.ofLists();
    Format format =
        isInput && parsing.format() == null && job.format() != null
            ? job.format()
            : told(parsing, "--list-format");
    if (format == null && content == Content.JSON_OBJECTS && inputs == Format.JSONL) {
      format = inputs;
    } else if (format == null && content == Content.TEXT && !(isInput && inputs.isPlain())) {
      Format guess = inputs.isTable() ? inputs : Format.CSV;
      boolean numbered = inputs.isTable() || !job.listKeys().isEmpty();
      format =
          new TableGuess(new TableHead(name, guess, parsing, input), parsing.keys(), table)
                  .fits(name, numbered)
              ? guess
              : null;
    }
    try {
      return head(
          requireNonNullElse(format, inputs == Format.RAW ? Format.RAW : Format.LINES),
          parsing,
          true,
          plain -> new PrintedKeys(plain, Math.max(1, job.keys().size())));
    } catch (UrlOnceException e) {
      throw e.getCause() != null
          ? e
          : new UrlOnceException(e.getMessage() + "; see --list-key and --list-format", e);
    }
  }

  /** The error for records with fields that would be compared, whole, with URLs. */
  UsageException needsKey(Layout layout) {
    return Head.needsKey(name, "field", fields(layout));
  }

  /** The columns or fields that the input starts with. */
  List<String> fields(Layout layout) {
    if (layout instanceof Cdx index) {
      return index.names();
    } else if (layout instanceof Table table) {
      return table.names();
    }
    Values fields = layout instanceof Cdxj ? new Cdxj.Fields(List.of()) : new JsonValues(List.of());
    return fields.names(new Slice().set(input.bytes()));
  }

  /** Whether its first line has a URL beside other cells, as what -c and --add-key write does. */
  boolean startsWithCells() {
    return firstLine().contains("\t") && firstLine().contains("://");
  }

  /** A header above URLs shows a table. Any other first line lets a pipe go on at once. */
  private Format tableOrLines(Parsing parsing) throws IOException, BadRecordException {
    String line = firstLine();
    Format table = line.contains("\t") ? Format.TSV : Format.CSV;
    boolean hasNames =
        !line.contains("/")
            && line.chars().anyMatch(c -> c == ',' || c == ';' || c == '\t')
            && line.chars().filter(c -> c == '"').count() % 2 == 0;
    return hasNames
            && new TableGuess(new TableHead(name, table, parsing, input), List.of(), null)
                .fits(name, false)
        ? table
        : Format.LINES;
  }

  private String firstLine() {
    Slice start = new Slice().set(input.bytes());
    start.to = Lines.end(start.array, 0, Math.min(start.to, LONGEST_HEADER));
    return start.trim().toLatin1();
  }

  /** The format by option, content or name, or null if none of them tells. */
  private @Nullable Format told(Parsing parsing, String option) throws IOException {
    Format given = parsing.format();
    if (given != null && given.isPlain()) {
      content =
          new Slice().set(input.bytes()).startsWith("{\"".getBytes(US_ASCII))
              ? Content.JSON_OBJECTS
              : Content.TEXT;
      return given;
    }
    content = Sniffer.sniff(name, input);
    Format shown = content.format();
    if (given == Format.SITEMAP && content == Content.XML) {
      // Its root may lie past what was looked at.
      return given;
    } else if (content.refusal() != null
        || (given != null
            && shown != null
            && given != shown
            && !(content.hasFields() && given.isTable()))) {
      throw new UrlOnceException(
          name
              + ": this is "
              + requireNonNullElse(content.refusal(), shown + ", not " + given)
              + " ("
              + option
              + " lines reads it as it is)");
    } else if (given != null || shown != null) {
      return given != null ? given : shown;
    } else if (content == Content.JSON_OBJECTS && !parsing.keys().isEmpty()) {
      return Format.JSONL;
    }
    Format named = Format.ofFile(name);
    return named.isPlain() ? null : named;
  }

  /** Reads the head in a known format. A function says how a plain list of URLs is read. */
  private Head head(Format format, Parsing parsing, boolean needsUrl, Function<Format, Layout> list)
      throws IOException, BadRecordException {
    Head head =
        switch (format) {
          case LINES, RAW -> new Head(list.apply(format));
          case CSV, TSV -> new TableHead(name, format, parsing, input).read(marked, needsUrl);
          case JSONL -> json(parsing, needsUrl);
          case PARQUET -> Columns.head(name, parsing, input);
          case SITEMAP ->
              extracted(Sitemap.of(new Slice().set(input.bytes()).toLatin1(), marked), list);
          case WARC -> extracted(new Warc(), list);
          case CDX -> Cdx.head(name, parsing, input);
          case CDXJ -> Cdxj.head(parsing, input);
        };
    if ((format == Format.CDX || format == Format.CDXJ) && content != Content.EMPTY) {
      content = format == Format.CDX ? Content.CDX : Content.CDXJ;
      if (parsing.keys().isEmpty() && meansUrls) {
        throw needsKey(head.layout());
      }
    }
    return head;
  }

  private Head extracted(Extractor extractor, Function<Format, Layout> list) {
    Layout lines = list.apply(Format.LINES);
    return new Head(content == Content.EMPTY ? lines : new Extracted(extractor, lines));
  }

  private Head json(Parsing parsing, boolean needsUrl) throws IOException, BadRecordException {
    Rows.Row first =
        new Rows(input, Format.JSONL, Cells.NO_ESCAPE).nextAfter(0, Cells.NO_DELIMITER);
    Layout layout = new JsonLines(parsing, first == null ? "\n" : first.lineEnd());
    if (first != null && needsUrl && parsing.keys().isEmpty()) {
      throw needsKey(layout);
    }
    return new Head(layout);
  }
}
