package org.urlonce.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.Parsing;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Slice;

/**
 * Decides what a file or pipe is, for inputs and lists alike. An option decides first, then content
 * that leaves no doubt, and then the name.
 */
public final class Recognizer {
  private final String name;
  private final boolean marked;
  private final Lookahead input;
  private Content content = Content.TEXT;

  /** Looks at one input, which if {@code marked} began with a byte-order mark. */
  public Recognizer(String name, boolean marked, Lookahead input) {
    this.name = name;
    this.marked = marked;
    this.input = input;
  }

  /** What was found in it. */
  public Content content() {
    return content;
  }

  /**
   * Reads the head of an input.
   *
   * @param needsUrl whether the job treats keys as URLs, so that a whole row is no use as one
   */
  public Head input(Parsing parsing, boolean needsUrl) throws IOException, BadRecordException {
    Format format = requireNonNullElse(told(parsing, "--format"), Format.LINES);
    if (content == Content.JSON_OBJECTS
        && parsing.format() == null
        && parsing.rules().normalize()) {
      format = Format.JSONL;
    }
    return format.isPlain()
        ? new Head(new Layout.Plain(format, parsing.rules()))
        : head(format, parsing, needsUrl);
  }

  /** Reads the head of an input whose keys a store is to forget. */
  public Head keysToForget(Parsing parsing) throws IOException, BadRecordException {
    Head head = input(parsing, true);
    Format format = head.layout().format();
    return format.isPlain()
        ? new Head(new PrintedKeys(format, parsing.rules(), PrintedKeys.ANY))
        : head;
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
  public Head list(Parsing job, boolean isInput, Format inputs, @Nullable Table table)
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
    if (format != null && !format.isPlain()) {
      try {
        return head(format, parsing, true);
      } catch (UrlOnceException e) {
        throw e.getCause() != null
            ? e
            : new UrlOnceException(e.getMessage() + "; see --list-key and --list-format", e);
      }
    }
    Format plain = requireNonNullElse(format, inputs == Format.RAW ? Format.RAW : Format.LINES);
    return new Head(new PrintedKeys(plain, parsing.rules(), Math.max(1, job.keys().size())));
  }

  /** The error for JSON objects that would be compared, whole, with URLs. */
  public UsageException needsKey() {
    return Head.needsKey(
        name, "field", new JsonValues(List.of()).names(new Slice().set(input.bytes())));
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
    if (content.refusal() != null) {
      throw new UrlOnceException(
          name + ": this is " + content.refusal() + " (" + option + " lines reads it as it is)");
    } else if (given != null) {
      return given;
    } else if (content == Content.JSON_OBJECTS && !parsing.keys().isEmpty()) {
      return Format.JSONL;
    }
    Format named = Format.ofFile(name);
    return named.isPlain() ? null : named;
  }

  private Head head(Format format, Parsing parsing, boolean needsUrl)
      throws IOException, BadRecordException {
    if (format.isTable()) {
      return new TableHead(name, format, parsing, input).read(marked, needsUrl);
    }
    Rows.Row first = new Rows(input, format, Cells.NO_ESCAPE).nextAfter(0, Cells.NO_DELIMITER);
    if (first != null && needsUrl && parsing.keys().isEmpty()) {
      throw needsKey();
    }
    return new Head(new Layout.Json(parsing, first == null ? "\n" : first.lineEnd()));
  }
}
