package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.rocksdb.RocksIterator;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;

/**
 * A Bloom filter in memory that recognises most new keys by reading one 64-bit word, where RocksDB
 * would ask a filter in each of its sorted runs. A false positive only costs a lookup, so no URL is
 * lost.
 */
final class NewKeyFilter implements Closeable {
  /** A filter that never says that a key is new, so every key is looked up. */
  static final NewKeyFilter NONE = new NewKeyFilter(0);

  private static final VarHandle WORDS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** How long {@link #fill} waits. After that, filling goes on while the store is in use. */
  private static final int MOST_WAIT_SECONDS = 10;

  private static final int MOST_THREADS = 4;

  private final ByteBuffer bits;
  private final KeyHash hash = KeyHash.random();
  private final List<Thread> fillers = new ArrayList<>();
  private final AtomicInteger rangesLeft = new AtomicInteger(1);
  private volatile boolean closed;

  NewKeyFilter(int bytes) {
    bits = ByteBuffer.allocateDirect(bytes + Long.BYTES).alignedSlice(Long.BYTES);
  }

  /** Whether a key is surely not committed. */
  boolean isNew(byte[] key) {
    if (rangesLeft.get() > 0) {
      return false;
    }
    long hashed = hash.of(Slice.of(key));
    return (~(long) WORDS.getAcquire(bits, placeOf(hashed)) & maskOf(hashed)) != 0;
  }

  /** Adds a key. This must happen before the key is committed. */
  void add(byte[] key, int from, int to) {
    if (!fillers.isEmpty()) {
      long hashed = hash.of(new Slice().set(key, from, to));
      long unused = (long) WORDS.getAndBitwiseOr(bits, placeOf(hashed), maskOf(hashed));
    }
  }

  /**
   * Adds all committed keys, on background threads. {@code keys} must stay open until this filter
   * is closed.
   */
  void fill(Keys keys) throws InterruptedIOException {
    List<byte[]> starts = keys.rangeStarts();
    AtomicInteger next = new AtomicInteger();
    rangesLeft.set(starts.size());
    Runnable filling =
        () -> {
          for (int range; (range = next.getAndIncrement()) < starts.size(); ) {
            fill(
                keys,
                starts.get(range),
                range + 1 < starts.size() ? starts.get(range + 1) : Keys.COUNTERS);
          }
        };
    while (fillers.size() < Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors())) {
      fillers.add(new Thread(filling, "urlonce-filter"));
    }
    fillers.forEach(Thread::start);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MOST_WAIT_SECONDS);
    while (isFilling() && System.nanoTime() - deadline < 0) {
      Waiting.sleep(5);
    }
  }

  @Override
  public void close() {
    closed = true;
    while (isFilling()) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private boolean isFilling() {
    return fillers.stream().anyMatch(Thread::isAlive);
  }

  private void fill(Keys keys, byte[] start, byte[] end) {
    try (RocksIterator walk = keys.iterator()) {
      walk.seek(start);
      for (byte[] key = keys.keyAt(walk);
          Arrays.compareUnsigned(key, end) < 0;
          key = keys.keyAt(walk)) {
        if (closed) {
          return;
        }
        add(key, 1, key.length);
        walk.next();
      }
      rangesLeft.decrementAndGet();
    } catch (IOException damaged) {
      // The filter stays incomplete and is not used. A lookup that meets the damage reports it.
    }
  }

  private int placeOf(long hashed) {
    return (int) (((hashed >>> Integer.SIZE) * (bits.capacity() / Long.BYTES)) >>> Integer.SIZE)
        * Long.BYTES;
  }

  /** The bits, up to four, that a key with this hash sets in its word. */
  private static long maskOf(long hashed) {
    return (1L << hashed)
        | (1L << (hashed >>> 6))
        | (1L << (hashed >>> 12))
        | (1L << (hashed >>> 18));
  }
}
