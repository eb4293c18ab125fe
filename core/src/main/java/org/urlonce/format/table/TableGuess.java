package org.urlonce.format.table;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Names;
import org.urlonce.format.Prefix;
import org.urlonce.settings.Parsing;

/** Guesses whether a text is a table, when neither the file's name nor an option says. */
public final class TableGuess {
  /** This many rows of the same width are not a coincidence. */
  private static final int STEADY_ROWS = 8;

  private final List<String> keys;
  private final Rows rows;
  private final HeaderSearch search;

  /** Looks at a text as a table of this format. CSV may have any of the usual separators. */
  public TableGuess(Format format, Parsing parsing, Prefix start)
      throws IOException, BadRecordException {
    this.keys = parsing.keys();
    this.rows = new Rows(start, format, parsing);
    this.search = new HeaderSearch(rows);
  }

  /** The format that a header of several names shows, or null if there is none. */
  public @Nullable Format byHeader() throws IOException, BadRecordException {
    Row header = namingKey();
    header = header != null && header.width() > 1 ? header : search.aboveData();
    boolean isHeader = header != null && (header.isComment() || isNamed() || isSteady(header));
    return header == null || !isHeader
        ? null
        : header.delimiter() == '\t' ? Format.TSV : Format.CSV;
  }

  /**
   * Whether a list in which {@link #byHeader} found no header is a table all the same: it looks
   * like the inputs, or has the columns that the key gives by number.
   *
   * @param inputs the inputs' layout, if that is known and is a table
   * @param numbered whether a key that is a number stands for a column
   */
  public boolean fitsAsList(String file, @Nullable Table inputs, boolean numbered)
      throws IOException, BadRecordException {
    Row first = search.first;
    if (first == null) {
      return false;
    } else if (keys.isEmpty()) {
      return inputs != null
          && !inputs.header().row().isEmpty()
          && inputs.names().equals(first.cells());
    } else if (isNamed()) {
      Row header = namingKey();
      return header != null && header.start() == first.start();
    }
    Row row =
        inputs == null || first.delimiter() == '\t'
            ? first
            : requireNonNullElse(rows.from(first.start(), inputs.dialect().delimiter()), first);
    if (inputs != null && row.width() == inputs.names().size()) {
      return !isPrintedKey(row) || inputs.dialect().delimiter() == '\t';
    }
    return numbered && hasNumberedKeys(file, row, inputs != null);
  }

  private boolean isNamed() {
    return !keys.isEmpty() && Names.number(keys.get(0)) < 0;
  }

  private @Nullable Row namingKey() throws IOException, BadRecordException {
    Row header = isNamed() ? search.byNames(keys) : null;
    return header == null || header.holdsUrl() ? null : header;
  }

  /**
   * Whether the next rows are as wide as the header. In a plain file, a title with a comma may
   * stand above one URL with a comma, but hardly above many.
   */
  private boolean isSteady(Row header) throws IOException, BadRecordException {
    return !isPrintedKey(header) && rows.countAsWide(header, STEADY_ROWS) > 1;
  }

  /**
   * Whether a list has the key's numbered columns, given that it has no header and is not as wide
   * as the inputs.
   */
  private boolean hasNumberedKeys(String file, Row row, boolean inputsAreTables)
      throws IOException, BadRecordException {
    if (row.width() < 2
        || isPrintedKey(row)
        || keys.stream().anyMatch(key -> Names.number(key) > row.width())) {
      return false;
    } else if (row.delimiter() == '\t' || !row.cells().get(0).contains("://")) {
      return true;
    }
    // The separators may be commas in URLs.
    int steady = rows.countAsWide(row, STEADY_ROWS);
    if (inputsAreTables && steady > 1) {
      throw new UrlOnceException(
          file + ": it may be a table or a plain list; say which with --list-format");
    }
    return !inputsAreTables && steady > 0;
  }

  private boolean isPrintedKey(Row row) {
    return row.delimiter() == '\t' && row.width() == keys.size();
  }
}
