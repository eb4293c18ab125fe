package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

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
  static Stamp of(long time, String batch) {
    byte[] name = batch.getBytes(UTF_8);
    return new Stamp(ByteBuffer.allocate(Long.BYTES + name.length).putLong(time).put(name).array());
  }

  long time() {
    return ByteBuffer.wrap(bytes).getLong();
  }
}
