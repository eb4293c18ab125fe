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
    /** What people type for nothing, such as N/A. It may be a real value beside a URL. */
    FILLER,
    /** A value, which may be empty. */
    VALUE
  }

  public final Slice value = new Slice();

  /** Room for a value that does not stand in the record as it is. */
  public final Bytes scratch = new Bytes();

  public State state = State.MISSING;

  public static Field[] array(int length) {
    return Stream.generate(Field::new).limit(length).toArray(Field[]::new);
  }

  /** Gives it a value that stands in an array. */
  public Slice set(byte[] array, int from, int to) {
    state = State.VALUE;
    return value.set(array, from, to);
  }

  /** Leaves it with no value, for one of the first two reasons. */
  public void clear(State reason) {
    state = reason;
    value.clear();
  }

  boolean isFilled() {
    return state == State.VALUE && !value.isEmpty();
  }
}
