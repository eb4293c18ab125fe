package org.urlonce.settings;

import java.io.Serializable;
import java.util.List;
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
 * @param fields those that are looked at beside the key
 * @param listFormat the format of the lists, or null to recognise each
 * @param listKeys the key in the lists; none if it is that of the inputs
 * @param delimiter the separator of a table, or null for the one that its header uses
 * @param escape what protects a quote in CSV, or null if that is a second quote
 * @param noHeader whether a table's first row is data, whatever it holds
 * @param lenient whether the job goes on past a file, line or value that it cannot use
 * @param extract whether every URL in a file is a record, wherever it stands
 * @param rules when two URLs are the same
 */
public record Parsing(
    List<String> globs,
    @Nullable Format format,
    List<String> keys,
    Fields fields,
    @Nullable Format listFormat,
    List<String> listKeys,
    @Nullable Character delimiter,
    @Nullable Character escape,
    boolean noHeader,
    boolean lenient,
    boolean extract,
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
    if (extract && !(keys.isEmpty() && listKeys.isEmpty() && fields.isEmpty())) {
      throw new UsageException(
          "--extract takes URLs from wherever they stand, so it does not work with "
              + (fields.isEmpty() ? "--key or --list-key" : fields.option()));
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

  /** The same settings, with other fields and another separator. */
  public Parsing with(Fields otherFields, char separator) {
    return new Parsing(
        globs,
        format,
        keys,
        otherFields,
        listFormat,
        listKeys,
        separator,
        escape,
        noHeader,
        lenient,
        extract,
        rules);
  }

  /** Whether {@code --list-format} says that the lists are plain lines. */
  public boolean listsArePlain() {
    return listFormat != null && listFormat.isPlain();
  }

  /** The same settings, with the format and the key that the lists have. */
  public Parsing ofLists() {
    return new Parsing(
        List.of(),
        listFormat,
        listKeys.isEmpty() ? keys : listKeys,
        Fields.NONE,
        null,
        List.of(),
        delimiter,
        escape,
        noHeader,
        lenient,
        extract,
        rules);
  }
}
