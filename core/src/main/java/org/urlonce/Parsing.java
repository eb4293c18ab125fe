package org.urlonce;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Job} finds records and their keys.
 *
 * @param format the format of the inputs, or null to go by their names
 * @param keys column names, column numbers from 1, or JSON paths; none for the whole record
 * @param delimiter the separator of a table, or null for the one that its header uses
 * @param noHeader whether a table's first row is data, whatever it holds
 * @param lenient whether a broken line is kept as a record with no key
 * @param rules when two URLs are the same
 */
public record Parsing(
    @Nullable Format format,
    List<String> keys,
    @Nullable Character delimiter,
    boolean noHeader,
    boolean lenient,
    UrlRules rules) {

  public Parsing {
    keys = List.copyOf(keys);
    if (keys.stream().anyMatch(String::isBlank)) {
      throw new UsageException("--key needs a column's name or number, or a JSON path");
    }
    if (delimiter != null && (delimiter > 127 || "\"\r\n".indexOf(delimiter) >= 0)) {
      throw new UsageException("--delimiter takes one ASCII character, not a quote or line end");
    }
  }
}
