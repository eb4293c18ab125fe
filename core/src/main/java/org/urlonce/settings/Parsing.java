package org.urlonce.settings;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;

/**
 * How a {@link JobSettings} finds its files, their records and the records' keys.
 *
 * @param globs patterns, one of which a file in an input directory must match; none for all files
 * @param format the format of the inputs, or null to go by their content and names
 * @param keys column names, column numbers from 1, or JSON paths; none for the whole record
 * @param rankField the field whose value ranks a record, or nothing
 * @param listFormat the format of the lists, or null to recognise each
 * @param listKeys the key in the lists; none if it is that of the inputs
 * @param delimiter the separator of a table, or null for the one that its header uses
 * @param escape what protects a quote in CSV, or null if that is a second quote
 * @param noHeader whether a table's first row is data, whatever it holds
 * @param lenient whether a broken line is kept as a record with no key
 * @param rules when two URLs are the same
 */
public record Parsing(
    List<String> globs,
    @Nullable Format format,
    List<String> keys,
    String rankField,
    @Nullable Format listFormat,
    List<String> listKeys,
    @Nullable Character delimiter,
    @Nullable Character escape,
    boolean noHeader,
    boolean lenient,
    UrlRules rules)
    implements Serializable {

  public Parsing {
    globs = List.copyOf(globs);
    keys = List.copyOf(keys);
    listKeys = List.copyOf(listKeys);
    if (keys.stream().anyMatch(String::isBlank) || listKeys.stream().anyMatch(String::isBlank)) {
      throw new UsageException(
          "--key and --list-key need a column's name or number, or a JSON path");
    }
    if (!keys.isEmpty() && !listKeys.isEmpty() && keys.size() != listKeys.size()) {
      throw new UsageException("--list-key must be given as often as --key");
    }
    if (delimiter != null && (delimiter > 127 || "\"\r\n".indexOf(delimiter) >= 0)) {
      throw new UsageException("--delimiter takes one ASCII character, not a quote or line end");
    }
    if (escape != null
        && (escape <= ' '
            || escape > 127
            || escape == ','
            || escape == ';'
            || escape.equals(delimiter))) {
      throw new UsageException("--escape takes one visible ASCII character that is no separator");
    }
  }

  /** Whether a key has several parts. */
  public boolean isCompound() {
    return keys.size() > 1;
  }

  /** Whether the lists are said to be plain lines. */
  public boolean listsArePlain() {
    return listFormat != null && listFormat.isPlain();
  }

  /** The fields that are looked for in each record: those of a key, and then the one that ranks. */
  public List<String> withRankField(List<String> key) {
    return rankField.isEmpty() ? key : Stream.concat(key.stream(), Stream.of(rankField)).toList();
  }

  /** The same settings, with the format and the key that the lists have. */
  public Parsing ofLists() {
    return new Parsing(
        List.of(),
        listFormat,
        listKeys.isEmpty() ? keys : listKeys,
        "",
        null,
        List.of(),
        delimiter,
        escape,
        noHeader,
        lenient,
        rules);
  }
}
