package org.urlonce.bytes;

/**
 * Folds 16 bytes at a time into the hash by a wide multiplication, as wyhash does. The libraries'
 * hashes branch on the length several times, and URLs have all lengths, so this one loop is quicker
 * on them. Both factors hold a secret, so that no key can make one of them zero on purpose.
 */
final class FoldHash implements KeyHash {
  private static final int STEP = 2 * Long.BYTES;
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private final long start;
  private final long secret;

  FoldHash(long start, long secret) {
    this.start = start;
    this.secret = secret;
  }

  @Override
  public long of(byte[] array, int from, int to) {
    long hash = start + (to - from) * ODD;
    int last = to - STEP;
    if (last < from) {
      return finish(
          fold(
              word(array, from, to) ^ secret,
              word(array, Math.max(from, to - Long.BYTES), to) ^ hash));
    }
    // The last step overlaps the one before. Nor is a loop of this form unrolled, which would slow
    // it.
    for (int at = from; ; at = Math.min(at + STEP, last)) {
      hash = fold(Words.getLong(array, at) ^ secret, Words.getLong(array, at + Long.BYTES) ^ hash);
      if (at == last) {
        return finish(hash);
      }
    }
  }

  private static long finish(long hash) {
    return fold(hash, ODD);
  }

  private static long fold(long a, long b) {
    return a * b ^ Math.multiplyHigh(a, b);
  }

  /** Up to eight bytes. */
  private static long word(byte[] array, int from, int to) {
    if (to - from >= Long.BYTES) {
      return Words.getLong(array, from);
    }
    long word = 0;
    for (int at = from; at < to; at++) {
      word = word << 8 | (array[at] & 0xFF);
    }
    return word;
  }
}
