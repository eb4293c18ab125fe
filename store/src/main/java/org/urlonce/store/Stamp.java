package org.urlonce.store;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What the store holds for a key.
 *
 * <pre>
 * stamp = when it was first seen, in milliseconds since 1970 (8 bytes, highest first),
 *         and the name of the batch that added it, which may be empty
 * </pre>
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Stamp(byte[] bytes) {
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
    return ByteBuffer.wrap(bytes).getLong();
  }
}
