package org.urlonce.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.key.DecimalMark;
import org.urlonce.key.Decimals;
import org.urlonce.key.Value;
import org.urlonce.settings.Condition;
import org.urlonce.settings.Parsing;

/**
 * Reads one field of {@code --sum}, {@code --where} or {@code --keep} as a number or a time, and
 * notes what it holds from record to record. For one thread.
 */
final class FieldReader {
  /** The field in the current record. */
  final Field field;

  private final String name;
  private final Values values;
  private final boolean isLenient;
  private final @Nullable DecimalMark mark;
  private final boolean mayDoubt;
  private final boolean wantsNumber;
  private final Slice plain = new Slice();
  private final Value scratch = new Value();

  private boolean isPresent;
  private String instead = "";
  private boolean hasNumber;
  private String text = "";
  private PointDoubt doubt;
  private String unused = "";

  /** Reads the field with this index in {@link org.urlonce.settings.Fields#names}. */
  FieldReader(Parsing parsing, int index, Field field, Values values) {
    Character decimal = parsing.fields().decimal();
    Condition condition = parsing.fields().conditionAt(index);
    this.field = field;
    this.name = parsing.fields().names().get(index);
    this.values = values;
    this.isLenient = parsing.lenient();
    this.mark = decimal == null ? null : new DecimalMark(decimal);
    this.mayDoubt = decimal == null && parsing.fields().measures(index);
    this.wantsNumber =
        condition != null
            && condition.test() == Condition.Test.EQUALS
            && scratch.read(Slice.of(condition.value().getBytes(UTF_8))) == Value.Kind.NUMBER;
    this.doubt = new PointDoubt(values.suggestsComma());
  }

  /** Notes whether the current record has the field, and what its value is. */
  void note(Slice record) {
    if (field.state != Field.State.MISSING) {
      isPresent = true;
      noteValue(field);
    } else if (!isPresent && instead.isEmpty()) {
      instead = Names.hint(name, "fields", values.names(record));
    }
  }

  /** Notes the field's value, or an element of it. */
  void noteValue(Field value) {
    if (mayDoubt && hasValue(value) && value.type != Field.Type.PACKED) {
      doubt.add(value.value, value.type == Field.Type.TEXT);
    } else if (wantsNumber && !hasNumber && hasValue(value)) {
      hasNumber = read(value, scratch) == Value.Kind.NUMBER;
      text = text.isEmpty() ? Field.show(value.value) : text;
    }
  }

  /** What the records held since the last call. */
  FieldSample takeSample() {
    FieldSample sample = new FieldSample(isPresent, instead, hasNumber, text, doubt, unused);
    isPresent = false;
    hasNumber = false;
    instead = "";
    text = "";
    unused = "";
    doubt = new PointDoubt(values.suggestsComma());
    return sample;
  }

  /** Reads the field or an element of it. Returns null if it holds neither a number nor a time. */
  Value.@Nullable Kind read(Field value, Value into) {
    if (!hasValue(value)) {
      return value.isNested() ? null : Value.Kind.NULL;
    } else if (value.type == Field.Type.PACKED) {
      return into.unpack(value.value);
    } else if (value.type == Field.Type.CAPTURE_TIME) {
      return into.readTimestamp(value.value);
    }
    Slice number = withPoint(value);
    Value.Kind kind = into.read(number != null ? number : value.value);
    return number != null || kind == Value.Kind.TIME ? kind : null;
  }

  /** A value as a number is written with a point, or null if it has a mark in a wrong place. */
  @Nullable Slice withPoint(Field value) {
    if (mark == null || value.type != Field.Type.TEXT) {
      return value.value;
    }
    return mark.toPlain(value.value, plain) ? plain : null;
  }

  /** Reads the value that ranks the current record. */
  Value.Kind readRank(int recordStart, Value into) throws BadRecordException {
    Value.Kind kind = read(field, into);
    if (kind == null) {
      refuse(recordStart, notMeasurable(field));
    }
    return requireNonNullElse(kind, Value.Kind.NULL);
  }

  /** Reads the current record's summand into two words, which stay zero if it has none. */
  void readSum(int recordStart, long[] into, int at) throws BadRecordException {
    Slice number = hasValue(field) ? withPoint(field) : null;
    if (number == null ? hasValue(field) || field.isNested() : !Decimals.parse(number, into, at)) {
      Arrays.fill(into, at, at + Decimals.WORDS, 0);
      refuse(
          recordStart,
          fault(
              field, "is no plain number such as -1204.5, with up to 18 digits before its point"));
    }
  }

  String notMeasurable(Field value) {
    return fault(
        value,
        "is no number of up to 33 digits, and no ISO 8601 date or time such as 2024-05-31T12:00:00Z");
  }

  /** Says what is wrong with a value. */
  String fault(Field value, String what) {
    if (value.isNested()) {
      return name
          + (value.state == Field.State.ARRAY
              ? " is an array"
              : " holds an object or nested arrays")
          + ", not one value; name a field that holds one";
    }
    String shown = Field.show(value.value);
    boolean hasMarks = shown.matches("'[+-]?\\d++[.,\\h]\\d[\\d.,\\h%]*'");
    return shown
        + " in "
        + name
        + " "
        + what
        + (hasMarks ? "; --decimal says which mark is the decimal one" : "");
  }

  /**
   * Fails for a value that cannot be used. A lenient job only notes it, and goes on with no value.
   */
  void refuse(int recordStart, String fault) throws BadRecordException {
    if (!isLenient) {
      throw new BadRecordException(recordStart, fault);
    }
    unused = unused.isEmpty() ? fault : unused;
  }

  /** A text such as N/A is no number's value, in JSON or Parquet as in a cell. */
  private static boolean hasValue(Field value) {
    return value.isFilled()
        && (value.type != Field.Type.TEXT || Nulls.stateOf(value.value) == Field.State.VALUE);
  }
}
