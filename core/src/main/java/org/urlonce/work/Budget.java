package org.urlonce.work;

/**
 * The memory and threads that one stage may use.
 *
 * @param bytes for the stage's tables and buffers, shared among its threads
 * @param threads how many threads work at once
 */
public record Budget(long bytes, int threads) {
  /** A part of the memory, with the same threads. */
  public Budget share(double fraction) {
    return new Budget((long) (bytes * fraction), threads);
  }

  /** The same memory, with only as many threads as can each have so much. Never none. */
  public Budget forThreadsOf(long bytesEach) {
    return new Budget(bytes, clamp(bytes / Math.max(1, bytesEach), 1, threads));
  }

  /** The memory of one thread, as far as an array can hold it. */
  public int perThread() {
    return clamp(bytes / threads, 64, 1 << 30);
  }

  public static int clamp(long value, int least, int most) {
    return (int) Math.max(least, Math.min(most, value));
  }
}
