package org.urlonce.format;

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
    VALUE
  }

  public final Slice value = new Slice();

  /** A buffer for a value that differs from its bytes in the record, such as an unescaped one. */
  public final Bytes scratch = new Bytes();

  public State state = State.MISSING;

  public static Field[] array(int length) {
    return Stream.generate(Field::new).limit(length).toArray(Field[]::new);
  }

  /** Sets the value to a range of an array, without copying. */
  public Slice set(byte[] array, int from, int to) {
    state = State.VALUE;
    return value.set(array, from, to);
  }

  /** Removes the value. The reason is {@link State#MISSING} or {@link State#NULL}. */
  public void clear(State reason) {
    state = reason;
    value.clear();
  }

  boolean isFilled() {
    return state == State.VALUE && !value.isEmpty();
  }
}
