package org.urlonce.format;

import java.util.stream.Stream;
import org.urlonce.Parsing;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.url.UrlKeys;

/** Finds keys in the columns of a table or the fields of JSON. */
final class FieldKeys implements KeyFinder {
  private final Values values;
  private final boolean lenient;
  private final Slice[] parts;
  private final UrlKeys urls;
  private final Bytes joined = new Bytes();

  /**
   * Finds keys of so many parts. With none, the key is the whole record, which is still checked.
   */
  FieldKeys(Values values, int parts, Parsing parsing) {
    this.values = values;
    this.lenient = parsing.lenient();
    this.parts = Stream.generate(Slice::new).limit(parts).toArray(Slice[]::new);
    this.urls = new UrlKeys(parsing.rules());
  }

  @Override
  public Found find(Records records, int record, Slice key) throws BadRecordException {
    Found found = records.isBroken(record) ? Found.BROKEN : findParts(records.text(record, key));
    if (found == Found.KEY && parts.length > 1) {
      key.set(join());
    } else if (found == Found.KEY && parts.length == 1) {
      urls.rewrite(key.set(parts[0]));
    }
    return found;
  }

  @Override
  public String describe(Slice record) {
    return "; the fields are: " + Head.show(values.names(record));
  }

  private Found findParts(Slice record) throws BadRecordException {
    try {
      if (!values.find(record, parts)) {
        return Found.RECORD;
      }
    } catch (BadRecordException e) {
      if (lenient && e.spoilsOnlyItself()) {
        return Found.BROKEN;
      }
      throw e;
    }
    for (Slice part : parts) {
      if (part.isEmpty()) {
        return Found.FIELDS;
      }
    }
    return Found.KEY;
  }

  private Bytes join() {
    joined.clear();
    for (Slice part : parts) {
      urls.rewrite(part);
      joined.ensure(part.length() + 1);
      for (int tab; (tab = part.find('\t')) < part.to; part.from = tab + 1) {
        joined.add(part.array, part.from, tab + 1).add(' ');
      }
      joined.add(part).add('\t');
    }
    joined.setLength(joined.length() - 1);
    return joined;
  }
}
