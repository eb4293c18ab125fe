package org.urlonce.format.recognize;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.UnreadableException;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Extractor;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.Lookahead;
import org.urlonce.format.Names;
import org.urlonce.format.Prefix;
import org.urlonce.format.PrintedKeys;
import org.urlonce.format.archive.Cdx;
import org.urlonce.format.archive.Cdxj;
import org.urlonce.format.archive.Sitemap;
import org.urlonce.format.archive.Warc;
import org.urlonce.format.columns.Columns;
import org.urlonce.format.extract.JsonUrls;
import org.urlonce.format.extract.Mail;
import org.urlonce.format.extract.MarkupUrls;
import org.urlonce.format.extract.RecordUrls;
import org.urlonce.format.extract.SeedList;
import org.urlonce.format.extract.UrlsInText;
import org.urlonce.format.json.JsonLines;
import org.urlonce.format.table.Table;
import org.urlonce.format.table.TableGuess;
import org.urlonce.format.table.TableHead;
import org.urlonce.format.workbook.WorkbookHead;
import org.urlonce.key.KeyKind;
import org.urlonce.settings.Parsing;

/**
 * Decides what a file or pipe is, for inputs and lists alike. An option decides first, then content
 * that leaves no doubt, and then the name.
 */
final class Recognizer {
  /** A line that a store's lookup prints: a key, a tab, and when the key was seen or a dash. */
  private static final String ANSWER = ".*\t(-|\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z(\tescaped)?)";

  private static final int LONGEST_DECLARATION = 256;
  private static final List<String> MARKDOWN_ENDINGS = List.of(".md", ".markdown", ".mdx");
  private static final List<String> MARKUP_ENDINGS = List.of(".html", ".htm", ".xhtml", ".xml");

  private final String name;
  private final boolean marked;
  private final Lookahead input;
  private final Prefix start;
  private final boolean meansUrls;
  private final String tempDirectory;
  private final Consumer<String> notices;
  private Content content = Content.TEXT;

  /**
   * Looks at one input. {@code marked} says that it began with a byte-order mark.
   *
   * @param meansUrls whether the job takes keys apart as URLs
   * @param notices hears of what a lenient job skips
   */
  Recognizer(
      String name,
      boolean marked,
      Lookahead input,
      boolean meansUrls,
      String tempDirectory,
      Consumer<String> notices) {
    this.notices = notices;
    this.tempDirectory = tempDirectory;
    this.meansUrls = meansUrls;
    this.name = name;
    this.marked = marked;
    this.input = input;
    this.start = new Prefix(input);
  }

  /** Whether the input has nothing but white space. */
  boolean isEmpty() {
    return content == Content.EMPTY;
  }

  boolean isWorkbook() {
    return content == Content.WORKBOOK;
  }

  /** The input's first line that is neither blank nor a comment. */
  Slice firstLine() throws IOException {
    return start.line(start.top()).trim();
  }

  /**
   * Reads the head of an input.
   *
   * @param needsUrl whether the job treats keys as URLs, so that a whole row is no use as one
   * @param meetsUrls whether the keys are compared with lists that are assumed to hold URLs
   */
  Head input(Parsing parsing, boolean needsUrl, boolean meetsUrls)
      throws IOException, BadRecordException {
    return parsing.extract() ? urls(parsing, "--format") : inputWith(parsing, needsUrl, meetsUrls);
  }

  /** Reads the head of a file for {@code --extract}, where each URL in the file is a record. */
  private Head urls(Parsing parsing, String option) throws IOException, BadRecordException {
    Head list = new Head(Layout.ofLines());
    content = parsing.format() == null ? Sniffer.sniff(name, start) : Content.TEXT;
    if (content.isJson()
        || (content == Content.TEXT
            && parsing.format() == null
            && List.of(".json", ".har").contains(Format.endingOf(name)))) {
      return list.madeBy(new JsonUrls(true));
    }
    boolean mayBeText = parsing.format() == null && (content == Content.TEXT || content.isMarkup());
    if (mayBeText && MARKDOWN_ENDINGS.contains(Format.endingOf(name))) {
      return list.madeBy(
          new RecordUrls(
              list, SeedList.is(start) ? RecordUrls.Kind.MARKDOWN_LIST : RecordUrls.Kind.MARKDOWN));
    } else if (mayBeText && isMarkup()) {
      return list.madeBy(new MarkupUrls());
    }
    boolean isMail = mayBeText && Mail.starts(firstLine());
    if (isMail && Mail.isEncoded(start)) {
      throw refusal(Content.ENCODED_MAIL, option);
    }
    Format format = told(parsing, option);
    if (format == null
        && content == Content.TEXT
        && KeyKind.ofStart(firstLine()) == KeyKind.OTHER) {
      format = withFields(parsing, start);
    }
    return switch (requireNonNullElse(format, Format.LINES)) {
      case LINES, RAW -> new Head(new UrlsInText(SeedList.of(input), isMail));
      case JSONL, CDXJ -> list.madeBy(new JsonUrls(format == Format.JSONL));
      case CDX ->
          list.madeBy(new RecordUrls(Cdx.head(name, parsing, start), RecordUrls.Kind.FIELD));
      case CSV, TSV, PARQUET, SITEMAP, WARC -> {
        Head own = head(requireNonNull(format), parsing, start, false, Layout.Plain::new);
        yield own.layout().isPlain() ? own : list.madeBy(new RecordUrls(own, RecordUrls.Kind.CELL));
      }
    };
  }

  /** A piece of markup need not be a whole document. Its name or its first tag shows what it is. */
  private boolean isMarkup() throws IOException {
    return content.isMarkup()
        || MARKUP_ENDINGS.contains(Format.endingOf(name))
        || (Format.ofFile(name).isPlain()
            && !Format.endingOf(name).equals(".txt")
            && Markup.startsWithTag(firstLine().toLatin1()));
  }

  private Head inputWith(Parsing parsing, boolean needsUrl, boolean meetsUrls)
      throws IOException, BadRecordException {
    Format format = told(parsing, "--format");
    if (content == Content.JSON_OBJECTS
        && parsing.format() == null
        && (meansUrls || !parsing.fields().isEmpty())) {
      format = Format.JSONL;
    } else if (format == null && content == Content.TEXT && !parsing.keys().isEmpty()) {
      // --key may be meant for the lists alone, so a pipe of URLs must not wait for more lines.
      format =
          meetsUrls && KeyKind.ofStart(firstLine()) != KeyKind.OTHER
              ? null
              : withFields(parsing, start);
    } else if (format == null && content == Content.TEXT && (meansUrls || meetsUrls)) {
      input.checkLater(later -> refuseFields(parsing, later));
    }
    return head(
        requireNonNullElse(format, Format.LINES), parsing, start, needsUrl, Layout.Plain::new);
  }

  /** Reads the head of an input whose keys a store is to forget. */
  Head keysToForget(Parsing parsing) throws IOException, BadRecordException {
    Head head = input(parsing, true, false);
    if (head.isConverted() || !(head.layout() instanceof Layout.Plain plain)) {
      return head;
    } else if (parsing.format() == null && firstLine().toLatin1().matches(ANSWER)) {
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
    return job.extract()
        ? urls(job.ofLists(), "--list-format")
        : listWith(job.ofLists(), job, isInput, inputs, table);
  }

  private Head listWith(
      Parsing parsing, Parsing job, boolean isInput, Format inputs, @Nullable Table table)
      throws IOException, BadRecordException {
    Format format =
        isInput && parsing.format() == null && job.format() != null
            ? job.format()
            : told(parsing, "--list-format");
    if (format == null && content == Content.JSON_OBJECTS && inputs == Format.JSONL) {
      format = inputs;
    } else if (format == null
        && content == Content.TEXT
        && !parsing.keys().isEmpty()
        && Sniffer.secondLineIsObject(start)) {
      format = Format.JSONL;
    } else if (format == null && content == Content.TEXT && !(isInput && inputs.isPlain())) {
      Format like = inputs.isTable() ? inputs : Format.CSV;
      TableGuess guess = new TableGuess(like, parsing, start);
      boolean numbered = inputs.isTable() || !job.listKeys().isEmpty();
      format = guess.byHeader() != null || guess.fitsAsList(name, table, numbered) ? like : null;
    }
    try {
      return head(
          requireNonNullElse(format, inputs == Format.RAW ? Format.RAW : Format.LINES),
          parsing,
          start,
          true,
          plain -> new PrintedKeys(plain, Math.max(1, job.keys().size())));
    } catch (UrlOnceException e) {
      throw e.getCause() != null
          ? e
          : new UrlOnceException(e.getMessage() + "; see --list-key and --list-format", e);
    } catch (UsageException e) {
      throw new UsageException(e.getMessage() + "; see --list-key and --list-format");
    }
  }

  /** The format of a text whose lines have fields, or null for a plain file. */
  private static @Nullable Format withFields(Parsing parsing, Prefix text)
      throws IOException, BadRecordException {
    return Sniffer.secondLineIsObject(text)
        ? Format.JSONL
        : new TableGuess(Format.CSV, parsing, text).byHeader();
  }

  /**
   * Refuses a text that turns out to have fields although no key was given. Reading its head throws
   * the error, which names the fields.
   */
  private void refuseFields(Parsing parsing, Prefix text) throws IOException, BadRecordException {
    Format format = withFields(parsing, text);
    if (format != null && (format.isTable() || meansUrls)) {
      head(format, parsing, text, true, Layout.Plain::new);
    }
  }

  /** The format by option, content or name, or null if none of them tells. */
  private @Nullable Format told(Parsing parsing, String option)
      throws IOException, BadRecordException {
    Format given = parsing.format();
    if (given != null && given.isPlain()) {
      return given;
    }
    content = Sniffer.sniff(name, start);
    if (content == Content.JSON_OBJECTS && given == null && isDocument(parsing)) {
      content = Content.ONE_JSON_VALUE;
    }
    Format shown = content.format();
    if (given == Format.SITEMAP && content == Content.XML) {
      // The root element may lie beyond the bytes that were looked at.
      return given;
    } else if (content.refusal() != null) {
      throw refusal(content, option);
    } else if (given != null
        && shown != null
        && given != shown
        && !(content.hasFields() && given.isTable())) {
      throw new UrlOnceException(
          name
              + ": this is "
              + (isWorkbook() ? "a workbook" : shown)
              + ", not "
              + given
              + (isWorkbook() ? "" : asLines(option)));
    } else if (content == Content.TEXT) {
      input.checkLater(later -> refuseUnlessText(later, option));
    }
    if (given != null || shown != null) {
      return given != null ? given : shown;
    } else if (content == Content.JSON_OBJECTS && !parsing.keys().isEmpty()) {
      return Format.JSONL;
    }
    Format named = Format.ofFile(name);
    return named.isPlain() ? null : named;
  }

  /** Whether a text that starts with a JSON object on one line is that object alone. */
  private boolean isDocument(Parsing parsing) throws IOException, BadRecordException {
    String ending = Format.endingOf(name);
    return ending.equals(".har")
        || (ending.equals(".json")
            && parsing.keys().isEmpty()
            && !start.has(start.afterLines(start.endOfLine(start.top()), "")));
  }

  private void refuseUnlessText(Prefix text, String option) throws IOException {
    Content other = Sniffer.belowFirstLine(name, text);
    if (other != null) {
      throw refusal(other, option);
    }
  }

  private IOException refusal(Content what, String option) {
    String advice = what.hidesText() ? "" : asLines(option);
    return UrlOnceException.about(
        name,
        new UnreadableException(
            "this is " + requireNonNullElse(what.refusal(), "not text") + advice));
  }

  private static String asLines(String option) {
    return " (" + option + " lines reads it as it is)";
  }

  /** Reads the head in a known format. {@code list} makes the layout for plain lines of URLs. */
  private Head head(
      Format format, Parsing parsing, Prefix text, boolean needsUrl, Function<Format, Layout> list)
      throws IOException, BadRecordException {
    Head head =
        switch (format) {
          case LINES, RAW -> new Head(list.apply(format));
          case CSV, TSV ->
              content == Content.WORKBOOK
                  ? WorkbookHead.read(name, parsing, input, needsUrl, tempDirectory, notices)
                  : new TableHead(name, format, parsing, text).read(marked, needsUrl);
          case JSONL -> JsonLines.head(parsing, text);
          case PARQUET -> Columns.head(name, parsing, input);
          case SITEMAP ->
              extracted(
                  Sitemap.of(
                      text.between(text.top(), text.top() + LONGEST_DECLARATION).toLatin1(),
                      marked),
                  list);
          case WARC -> extracted(new Warc(), list);
          case CDX -> Cdx.head(name, parsing, text);
          case CDXJ -> Cdxj.head(parsing, text);
        };
    // An index may go without a key: its whole lines can be compared with another index's.
    boolean needsField =
        format == Format.JSONL
            ? needsUrl
            : meansUrls && (format == Format.CDX || format == Format.CDXJ);
    if (needsField && parsing.keys().isEmpty() && text.has(text.top())) {
      throw Names.needsKey(name, "field", head.layout().names(text.line(head.length())));
    }
    return head;
  }

  private Head extracted(Extractor extractor, Function<Format, Layout> list) {
    Layout lines = list.apply(Format.LINES);
    return isEmpty() ? new Head(lines) : new Head(lines).madeBy(extractor);
  }
}
