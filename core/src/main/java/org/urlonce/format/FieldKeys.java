package org.urlonce.format;

import java.util.Arrays;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.key.Decimals;
import org.urlonce.key.Found;
import org.urlonce.key.KeyKind;
import org.urlonce.key.KeySteps;
import org.urlonce.key.Value;
import org.urlonce.settings.Condition;
import org.urlonce.settings.Parsing;

/** Makes keys of the values in a record's columns or fields. */
public final class FieldKeys implements KeyFinder {
  private final Values values;
  private final int parts;
  private final int sums;
  private final Parsing parsing;
  private final KeySteps steps;

  /** The key's parts, and then the job's other fields. */
  private final Field[] fields;

  /** A reader for each of the job's other fields. */
  private final FieldReader[] readers;

  private final FieldTest[] tests;
  private final Slice text = new Slice();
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
    this.readers = new FieldReader[fields.length - parts];
    Arrays.setAll(readers, i -> new FieldReader(parsing, i, fields[parts + i], values));
    List<Condition> where = steps.filters() ? parsing.fields().where() : List.of();
    this.tests = new FieldTest[where.size()];
    Arrays.setAll(tests, i -> new FieldTest(where.get(i), i, readers[sums + i], values, steps));
  }

  @Override
  public Found find(Records records, int record, Slice key) throws BadRecordException {
    if (values.isHeader(key.set(records.text(record, text)))) {
      return Found.NOTHING;
    }
    Found found = findValues(key);
    if (tests.length > 0) {
      steps.meetsConditions(meetsConditions());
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
  public Value.Kind readRank(Value into) throws BadRecordException {
    return readers[readers.length - 1].readRank(text.from, into);
  }

  @Override
  public Field rank() {
    return fields[fields.length - 1];
  }

  @Override
  public void readSums(long[] into, int at) throws BadRecordException {
    for (int sum = 0; sum < sums; sum++) {
      readers[sum].readSum(text.from, into, at + sum * Decimals.WORDS);
    }
  }

  @Override
  public void noteFields() {
    for (FieldReader reader : readers) {
      reader.note(text);
    }
  }

  @Override
  public List<FieldSample> takeSamples() {
    return Arrays.stream(readers).map(FieldReader::takeSample).toList();
  }

  @Override
  public String describe(Slice record) {
    List<String> names = values.names(record);

    int missing = 0;
    while (missing < parts - 1 && fields[missing].state != Field.State.MISSING) {
      missing++;
    }
    return Names.hint(parsing.keys().get(missing), "fields", names);
  }

  /** A value that cannot be tested is no fault in a record that another condition drops. */
  private boolean meetsConditions() throws BadRecordException {
    boolean meets = true;
    boolean isDecided = false;
    for (FieldTest test : tests) {
      boolean holds = test.holds();
      meets &= holds;
      isDecided |= !holds && test.fault() == null;
    }
    for (FieldTest test : tests) {
      String fault = test.fault();
      if (fault != null && !isDecided) {
        test.reader.refuse(text.from, fault);
      }
    }
    return meets;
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
