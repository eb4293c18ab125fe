package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Checksum;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/**
 * One entry of the database.
 *
 * <pre>
 * "k" key            -> its {@link Stamp}
 * "l" SHA-256 of key -> the length of its stamp (2 bytes), its stamp, and the key
 * "n"                -> the number of keys, and the number of commits (8 bytes each)
 * "r" token          -> nothing. It says that a run which can be resumed has made its commit.
 * </pre>
 *
 * RocksDB keeps some names in memory, such as the first and last of each file. So a long key is
 * named by its digest, and only a store from before format 3 may hold one under "k".
 *
 * @param value null to remove the entry
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Entry(byte[] name, byte @Nullable [] value) {
  static final byte KEY = 'k';
  static final byte LONG_KEY = 'l';
  static final byte[] COUNTERS = {'n'};

  /** Half a block. */
  static final int LONGEST_SHORT_KEY = 2 << 10;

  static boolean isLong(Slice key) {
    return key.length() > LONGEST_SHORT_KEY;
  }

  static Entry of(Slice key, @Nullable Stamp stamp) {
    return new Entry(nameOf(key), stamp == null ? null : stamp.bytes());
  }

  static Entry ofLong(Slice key, @Nullable Stamp stamp) {
    if (stamp == null) {
      return new Entry(longNameOf(key), null);
    }
    byte[] value = Heap.bytes(Short.BYTES + stamp.bytes().length + key.length());
    ByteBuffer.wrap(value)
        .putShort((short) stamp.bytes().length)
        .put(stamp.bytes())
        .put(key.array, key.from, key.length());
    return new Entry(longNameOf(key), value);
  }

  static byte[] nameOf(Slice key) {
    byte[] name = Heap.bytes(1 + key.length());
    name[0] = KEY;
    System.arraycopy(key.array, key.from, name, 1, key.length());
    return name;
  }

  static byte[] longNameOf(Slice key) {
    MessageDigest digest = Checksum.sha256();
    digest.update(key.array, key.from, key.length());
    byte[] name = nameOf(Slice.of(digest.digest()));
    name[0] = LONG_KEY;
    return name;
  }

  static byte[] markOf(String token) {
    return ("r" + token).getBytes(UTF_8);
  }

  /** The key in the name of a "k" entry. */
  static Slice keyInName(byte[] name) {
    return new Slice().set(name, 1, name.length);
  }

  /** The key in the value of an "l" entry. */
  static Slice keyInValue(byte[] value) {
    return new Slice().set(value, Short.BYTES + ByteBuffer.wrap(value).getShort(), value.length);
  }

  /** The stamp in the value of an "l" entry. */
  static Stamp stampInValue(byte[] value) {
    return new Stamp(Arrays.copyOfRange(value, Short.BYTES, keyInValue(value).from));
  }
}
