package org.urlonce.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KeySteps;
import org.urlonce.key.Value;
import org.urlonce.settings.Condition;

/** Tests one {@code --where} condition on record after record, for one thread. */
final class FieldTest {
  final FieldReader reader;

  private final Condition.Test test;
  private final int index;
  private final Values values;
  private final KeySteps steps;
  private final Slice wanted;
  private final boolean wantsNull;
  private final boolean wantsNumber;

  /** What a test that orders compares with, and the same as a web archive's timestamp. */
  private final Value bound = new Value();

  private final Value boundAsCapture = new Value();
  private final Value.Kind boundKind;
  private final Value.Kind captureKind;

  private final Field element = new Field();
  private final Slice rest = new Slice();
  private final Slice text = new Slice();
  private final Value value = new Value();
  private @Nullable String fault;

  /** Tests the condition with this index in {@link org.urlonce.settings.Fields#where}. */
  FieldTest(Condition condition, int index, FieldReader reader, Values values, KeySteps steps) {
    this.test = condition.test();
    this.index = index;
    this.reader = reader;
    this.values = values;
    this.steps = steps;
    this.wanted = withoutZeros(Slice.of(condition.value().getBytes(UTF_8)));
    this.wantsNull = wanted.isEmpty() || condition.value().equals("null");
    this.boundKind = requireNonNullElse(bound.read(wanted), Value.Kind.NULL);
    this.captureKind = requireNonNullElse(boundAsCapture.readTimestamp(wanted), Value.Kind.NULL);
    this.wantsNumber = boundKind == Value.Kind.NUMBER;
  }

  /**
   * Whether the current record meets the condition. A value that cannot be tested counts as none.
   */
  boolean holds() {
    fault = null;
    boolean any = reader.field.state != Field.State.ARRAY && passes(reader.field);
    if (reader.field.state == Field.State.ARRAY) {
      for (rest.set(reader.field.value); values.takeElement(rest, element); ) {
        reader.noteValue(element);
        any |= passes(element);
      }
    }
    return any != (test == Condition.Test.DIFFERS);
  }

  /** Why the last record's value could not be tested, or null if it could. */
  @Nullable String fault() {
    return fault;
  }

  private boolean passes(Field field) {
    if (field.isNested()) {
      fault = reader.notMeasurable(field);
      return false;
    }
    return switch (test) {
      case EQUALS, DIFFERS -> isEqual(field);
      case MATCHES -> steps.matches(index, field.value);
      default -> isInOrder(field);
    };
  }

  private boolean isEqual(Field field) {
    if (field.state == Field.State.NULL && field.value.isEmpty()) {
      return wantsNull;
    }
    Slice own = wantsNumber ? reader.withPoint(field) : field.value;
    return own != null && (wantsNumber ? withoutZeros(text.set(own)) : own).sameBytes(wanted);
  }

  private boolean isInOrder(Field field) {
    boolean isCapture = field.type == Field.Type.CAPTURE_TIME;
    Value.Kind kind = reader.read(field, value);
    if (kind == null) {
      fault = reader.notMeasurable(field);
    } else if (kind.clashesWith(isCapture ? captureKind : boundKind)) {
      fault =
          reader.fault(
              field,
              "cannot be compared with " + wanted + ": one is a number, and the other a time");
    } else if (kind != Value.Kind.NULL) {
      return test.holdsFor(value.compareWith(isCapture ? boundAsCapture : bound));
    }
    return false;
  }

  /** Takes a fraction of only zeros off a number, so that 200.0 is 200. Any other text stays. */
  private static Slice withoutZeros(Slice text) {
    byte[] bytes = text.array;
    int point = text.to - 1;
    while (point > text.from && bytes[point] == '0') {
      point--;
    }
    if (point > text.from && point < text.to - 1 && bytes[point] == '.') {
      int at = text.from + (bytes[text.from] == '-' || bytes[text.from] == '+' ? 1 : 0);
      int digits = at;
      while (bytes[at] >= '0' && bytes[at] <= '9') {
        at++;
      }
      text.to = at == point && at > digits ? point : text.to;
    }
    return text;
  }
}
