package org.urlonce.format;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.key.Found;
import org.urlonce.key.KeyKind;
import org.urlonce.key.KeySteps;
import org.urlonce.key.Value;
import org.urlonce.settings.Parsing;

/** Makes keys of the values in a record's columns or fields. */
public final class FieldKeys implements KeyFinder {
  private final Values values;
  private final int parts;
  private final Parsing parsing;
  private final KeySteps steps;

  /** The key's parts, and then the field that ranks, if there is one. */
  private final Field[] fields;

  private final Bytes joined = new Bytes();

  /**
   * Finds keys of so many parts. With none, the key is the whole record, which is still checked.
   */
  public FieldKeys(Values values, int parts, Parsing parsing, KeySteps steps) {
    this.values = values;
    this.parts = parts;
    this.parsing = parsing;
    this.steps = steps;
    this.fields = Field.array(parts + (parsing.rankField().isEmpty() ? 0 : 1));
  }

  @Override
  public Found find(Records records, int record, Slice key) throws BadRecordException {
    Found found = findValues(records.text(record, key));
    if (found == Found.KEY) {
      found = steps.first(parts == 0 ? key : key.set(fields[0].value));
    }
    if (found == Found.KEY && parts > 1) {
      key.set(join(key));
    }
    return found;
  }

  @Override
  public Value.@Nullable Kind readRank(Value into) {
    Field rank = fields[parts];
    if (rank.isFilled()) {
      return values.readRank(rank, into);
    }
    return rank.state == Field.State.MISSING ? Value.Kind.ABSENT : Value.Kind.NULL;
  }

  @Override
  public Slice rankText() {
    return fields[parts].value;
  }

  @Override
  public String describe(Slice record) {
    List<String> names = values.names(record);
    List<String> wanted = parsing.withRankField(parsing.keys());
    int missing = 0;
    while (missing < fields.length - 1 && fields[missing].state != Field.State.MISSING) {
      missing++;
    }
    return Names.hint(wanted.get(missing), "fields", names);
  }

  private Found findValues(Slice record) throws BadRecordException {
    try {
      values.find(record, fields);
    } catch (BadRecordException e) {
      if (parsing.lenient() && e.spoilsOnlyItself()) {
        return Found.BROKEN;
      }
      throw e;
    }
    Found found = Found.KEY;
    for (int part = 0; part < parts && found != Found.RECORD; part++) {
      if (!fields[part].isFilled() && (part == 0 || !isFurtherValue(fields[part]))) {
        found = fields[part].state == Field.State.MISSING ? Found.RECORD : Found.FIELDS;
      }
    }
    return found;
  }

  /** Rows with one URL and no link text are alike. Two people with no surname need not be. */
  private boolean isFurtherValue(Field field) {
    return field.state == Field.State.FILLER
        || (field.state == Field.State.VALUE && KeyKind.ofStart(fields[0].value) != KeyKind.OTHER);
  }

  private Bytes join(Slice first) {
    addPart(first, joined.clear());
    for (int part = 1; part < parts; part++) {
      steps.further(fields[part].value);
      addPart(fields[part].value, joined.add('\t'));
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
