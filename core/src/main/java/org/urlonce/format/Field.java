package org.urlonce.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.Stream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** The value of one column or field in one record. It is filled again for each record. */
public final class Field {
  /** What a record has in the field. */
  public enum State {
    /** It lacks the field. */
    MISSING,
    NULL,
    /**
     * A placeholder that people type for "no value", such as N/A. In a compound key it counts as a
     * real value unless it is the first part.
     */
    FILLER,
    /** A value, which may be empty. */
    VALUE,
    /** A JSON array. See {@link Values#takeElement}. */
    ARRAY,
    /** A JSON object, or an array inside an array. */
    OBJECT
  }

  /** How a value is stored, which says how it is read as a number or a time. */
  public enum Type {
    TEXT,
    /**
     * The file stores it as a number, so its text has a decimal point whatever the user's habit.
     */
    NUMBER,
    /** The digits of a web archive's timestamp. */
    CAPTURE_TIME,
    /** No text, but a number or a time as {@link org.urlonce.key.Value#pack} writes it. */
    PACKED
  }

  private static final int LONGEST_SHOWN = 60;

  public final Slice value = new Slice();

  /** A buffer for a value that differs from its bytes in the record, such as an unescaped one. */
  public final Bytes scratch = new Bytes();

  public State state = State.MISSING;
  public Type type = Type.TEXT;

  public static Field[] array(int length) {
    return Stream.generate(Field::new).limit(length).toArray(Field[]::new);
  }

  /** Sets the value to a range of an array, without copying. */
  public Slice set(byte[] array, int from, int to) {
    state = State.VALUE;
    type = Type.TEXT;
    return value.set(array, from, to);
  }

  /** Sets the value to that of another field, without copying. */
  public void set(Field other) {
    value.set(other.value);
    state = other.state;
    type = other.type;
  }

  /** The start of a value in quotes, for a message. */
  public static String show(Slice value) {
    return "'"
        + new String(value.array, value.from, Math.min(LONGEST_SHOWN, value.length()), UTF_8)
        + "'";
  }

  /** Removes the value. The reason is {@link State#MISSING} or {@link State#NULL}. */
  public void clear(State reason) {
    state = reason;
    value.clear();
  }

  boolean isNested() {
    return state == State.ARRAY || state == State.OBJECT;
  }

  boolean isFilled() {
    return state == State.VALUE && !value.isEmpty();
  }
}
