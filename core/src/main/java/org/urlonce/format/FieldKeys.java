package org.urlonce.format;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.key.Decimals;
import org.urlonce.key.Found;
import org.urlonce.key.KeyKind;
import org.urlonce.key.KeySteps;
import org.urlonce.key.Value;
import org.urlonce.settings.Parsing;

/** Makes keys of the values in a record's columns or fields. */
public final class FieldKeys implements KeyFinder {
  private static final int LONGEST_SHOWN = 60;
  private static final int SEARCHED_LINES = 100;

  private final Values values;
  private final int parts;
  private final int sums;
  private final int conditions;
  private final Parsing parsing;
  private final KeySteps steps;

  /** The key's parts, and then the job's other fields. */
  private final Field[] fields;

  private final Bytes joined = new Bytes();

  /**
   * Finds keys that are made of {@code parts} fields. With 0 parts the key is the whole record,
   * whose syntax is still checked.
   */
  public FieldKeys(Values values, int parts, Parsing parsing, KeySteps steps) {
    this.values = values;
    this.parts = parts;
    this.parsing = parsing;
    this.steps = steps;
    this.fields = Field.array(parts + parsing.fields().names().size());
    this.sums = parsing.fields().sums().size();
    this.conditions = parsing.fields().where().size();
  }

  /**
   * Whether one of the first lines from offset {@code first} on has all {@code count} fields that
   * {@code values} looks for.
   */
  public static boolean areInSomeLine(Values values, int count, Start start, int first)
      throws IOException {
    Field[] fields = Field.array(count);
    for (int at = first, line = 0;
        line < SEARCHED_LINES && start.has(at);
        at = start.nextLine(at), line++) {
      try {
        values.find(start.line(at), fields);
        if (Arrays.stream(fields).noneMatch(field -> field.state == Field.State.MISSING)) {
          return true;
        }
      } catch (BadRecordException expected) {
        // The broken line is reported later, when the records are read.
      }
    }
    return false;
  }

  @Override
  public Found find(Records records, int record, Slice key) throws BadRecordException {
    Found found = findValues(records.text(record, key));
    for (int i = 0; i < conditions; i++) {
      steps.check(i, fields[parts + sums + i].value);
    }
    if (found == Found.KEY) {
      found = steps.first(parts == 0 ? key : key.set(fields[0].value));
    }
    if ((found == Found.KEY || found == Found.FILTERED) && parts > 1) {
      key.set(join(key));
    }
    return found;
  }

  @Override
  public Value.@Nullable Kind readRank(Value into) {
    Field rank = fields[fields.length - 1];
    if (rank.isFilled()) {
      return values.readRank(rank, into);
    }
    return rank.state == Field.State.MISSING ? Value.Kind.ABSENT : Value.Kind.NULL;
  }

  @Override
  public Slice rankText() {
    return fields[fields.length - 1].value;
  }

  @Override
  public void readSums(int recordStart, long[] into, int at) throws BadRecordException {
    for (int sum = 0; sum < sums; sum++) {
      Slice value = fields[parts + sum].value;
      if (fields[parts + sum].isFilled()
          && !Decimals.parse(value, into, at + sum * Decimals.WORDS)) {
        value.to = Math.min(value.to, value.from + LONGEST_SHOWN);
        throw new BadRecordException(
            recordStart,
            "'"
                + value
                + "' in "
                + parsing.fields().sums().get(sum)
                + " is no plain number such as -1204.5, with up to 18 digits on each side of its point; mend or round it");
      }
    }
  }

  @Override
  public long fieldsPresent() {
    long present = 0;
    for (int field = parts; field < fields.length; field++) {
      present |= (fields[field].state == Field.State.MISSING ? 0L : 1L) << (field - parts);
    }
    return present;
  }

  @Override
  public String describe(Slice record) {
    List<String> names = values.names(record);
    List<String> wanted = parsing.fields().after(parsing.keys());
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
        Arrays.stream(fields).forEach(field -> field.clear(Field.State.MISSING));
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

  /**
   * Whether an unfilled field still counts as a later part of a compound key. A filler such as N/A
   * does. An empty value does only if the first part is a URL, host or path: two rows with the same
   * URL and no link text are duplicates, but two people with no surname need not be.
   */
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
