package org.urlonce.format;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.key.Found;
import org.urlonce.key.KeySteps;
import org.urlonce.settings.Parsing;

/** Makes keys of the values in a record's columns or fields. */
final class FieldKeys implements KeyFinder {
  private final Values values;
  private final int parts;
  private final boolean lenient;
  private final KeySteps steps;

  /** The values of the key's parts, and then that of the field that ranks, if there is one. */
  private final Slice[] fields;

  private final Bytes joined = new Bytes();

  /**
   * Finds keys of so many parts. With none, the key is the whole record, which is still checked.
   */
  FieldKeys(Values values, int parts, Parsing parsing, KeySteps steps) {
    this.values = values;
    this.parts = parts;
    this.lenient = parsing.lenient();
    this.steps = steps;
    this.fields =
        Stream.generate(Slice::new)
            .limit(parts + (parsing.rankField().isEmpty() ? 0L : 1L))
            .toArray(Slice[]::new);
  }

  @Override
  public Found find(Records records, int record, Slice key) throws BadRecordException {
    Found found = records.isBroken(record) ? Found.BROKEN : findValues(records.text(record, key));
    if (found == Found.KEY) {
      found = steps.first(parts == 0 ? key : key.set(fields[0]));
    }
    if (found == Found.KEY && parts > 1) {
      key.set(join(key));
    }
    return found;
  }

  @Override
  public @Nullable Slice rankValue() {
    return fields.length > parts && values.has(parts) ? fields[parts] : null;
  }

  @Override
  public String describe(Slice record) {
    return "; the fields are: " + Head.show(values.names(record));
  }

  private Found findValues(Slice record) throws BadRecordException {
    try {
      values.find(record, fields);
    } catch (BadRecordException e) {
      if (lenient && e.spoilsOnlyItself()) {
        return Found.BROKEN;
      }
      throw e;
    }
    Found found = Found.KEY;
    for (int part = 0; part < parts && found != Found.RECORD; part++) {
      if (fields[part].isEmpty()) {
        found = values.has(part) ? Found.FIELDS : Found.RECORD;
      }
    }
    return found;
  }

  private Bytes join(Slice first) {
    addPart(first, joined.clear());
    for (int part = 1; part < parts; part++) {
      steps.further(fields[part]);
      addPart(fields[part], joined.add('\t'));
    }
    return joined;
  }

  private static void addPart(Slice part, Bytes out) {
    out.ensure(part.length() + 1);
    for (int tab; (tab = part.find('\t')) < part.to; part.from = tab + 1) {
      out.add(part.array, part.from, tab + 1).add(' ');
    }
    out.add(part);
  }
}
