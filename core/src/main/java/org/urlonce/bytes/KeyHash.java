package org.urlonce.bytes;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.concurrent.ThreadLocalRandom;

/** A 64-bit hash of a key. No exact method depends on its quality for more than speed. */
public interface KeyHash {
  long of(byte[] array, int from, int to);

  default long of(Slice key) {
    return of(key.array, key.from, key.to);
  }

  /** A hash with a fresh seed: URLs are written by strangers, who must not be able to aim at it. */
  static KeyHash random() {
    return quick(ThreadLocalRandom.current().nextLong(), ThreadLocalRandom.current().nextLong());
  }

  /** The same kind of hash from two random words. It may change between releases. */
  static KeyHash quick(long start, long secret) {
    return new FoldHash(start, secret);
  }

  /** A hash that is the same on every machine and in every release. */
  static KeyHash seeded(long seed) {
    Hasher64 hasher = Hashing.rapidhashV3(seed);
    return (array, from, to) -> hasher.hashBytesToLong(array, from, to - from);
  }
}
