package org.urlonce.parquet;

import java.io.EOFException;
import org.apache.parquet.schema.PrimitiveType;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * Parquet's plain encoding of one type. A number is its bytes, lowest first, and a byte array has
 * its length in front. Booleans are encoded as single bits, which this class does not handle.
 *
 * @param width the bytes of each value, or {@link #SIZED}
 */
record Plain(int width) {
  private static final int SIZED = Integer.MIN_VALUE;

  static Plain of(PrimitiveType type) {
    return new Plain(
        switch (type.getPrimitiveTypeName()) {
          case BOOLEAN -> -1;
          case INT32, FLOAT -> Integer.BYTES;
          case INT64, DOUBLE -> Long.BYTES;
          case INT96 -> Long.BYTES + Integer.BYTES;
          case FIXED_LEN_BYTE_ARRAY -> Math.max(-1, type.getTypeLength());
          case BINARY -> SIZED;
        });
  }

  /** Where the next value of a page starts, if its encoding starts at {@code at}. */
  int start(int at) {
    return at + lengthBytes();
  }

  /** Where that value ends. It must not go past {@code limit}. */
  int end(byte[] page, int at, int limit) throws EOFException {
    int length = width == SIZED && limit - at >= Integer.BYTES ? Words.getInt(page, at) : width;
    if (length < 0 || length > limit - start(at)) {
      throw new EOFException("a value does not fit its page");
    }
    return start(at) + length;
  }

  /** The bytes before each value. */
  int lengthBytes() {
    return width == SIZED ? Integer.BYTES : 0;
  }

  void add(Slice value, Bytes page) {
    if (width == SIZED) {
      page.addInt(value.length());
    }
    page.add(value);
  }
}
