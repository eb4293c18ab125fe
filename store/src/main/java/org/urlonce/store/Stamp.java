package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Words;

/**
 * What the store holds for a key.
 *
 * <pre>
 * stamp = when it was first seen, in milliseconds since 1970 (8 bytes, highest first),
 *         and the name of the batch that added it, which may be empty
 * </pre>
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, and compared by its content.
record Stamp(byte[] bytes) {
  static final int LONGEST_BATCH_NAME = 255;
  static final int LONGEST = Long.BYTES + LONGEST_BATCH_NAME;

  static Stamp of(long time) {
    return of(time, new byte[0]);
  }

  static Stamp of(long time, byte[] name) {
    return new Stamp(ByteBuffer.allocate(Long.BYTES + name.length).putLong(time).put(name).array());
  }

  boolean isOf(byte[] batch) {
    return batch.length > 0
        && Arrays.equals(bytes, Long.BYTES, bytes.length, batch, 0, batch.length);
  }

  long time() {
    return Long.reverseBytes(Words.getLong(bytes, 0));
  }

  /** The name of the batch, or an empty text. */
  String batch() {
    return new String(bytes, Long.BYTES, bytes.length - Long.BYTES, UTF_8);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Stamp stamp && Arrays.equals(bytes, stamp.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }
}
