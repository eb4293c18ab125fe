package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.rocksdb.RocksIterator;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Background;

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
  private final List<Background> fillers = new CopyOnWriteArrayList<>();
  private final AtomicInteger rangesLeft = new AtomicInteger(1);
  private volatile boolean closed;

  NewKeyFilter(int bytes) {
    bits = ByteBuffer.allocateDirect(bytes + Long.BYTES).alignedSlice(Long.BYTES);
  }

  /** Whether a key is surely not committed. The filter does not hold long keys. */
  boolean isNew(Slice key) {
    if (rangesLeft.get() > 0 || !hasRoom() || Entry.isLong(key)) {
      return false;
    }
    long hashed = hash.of(key);
    return (~(long) WORDS.getAcquire(bits, placeOf(hashed)) & maskOf(hashed)) != 0;
  }

  /** Adds a key. This must happen before the key is committed. */
  void add(Slice key) {
    if (hasRoom()) {
      long hashed = hash.of(key);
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
    IORunnable filling =
        () -> {
          for (int range; (range = next.getAndIncrement()) < starts.size(); ) {
            fill(
                keys,
                starts.get(range),
                range + 1 < starts.size() ? starts.get(range + 1) : new byte[] {Entry.LONG_KEY});
          }
        };
    while (fillers.size() < Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors())) {
      fillers.add(Background.start("filter", filling));
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MOST_WAIT_SECONDS);
    while (rangesLeft.get() > 0
        && !fillers.stream().allMatch(Background::hasSucceeded)
        && System.nanoTime() - deadline < 0) {
      Waiting.sleep(5);
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    IOConsumer.forAll(Background::await, fillers);
  }

  private void fill(Keys keys, byte[] start, byte[] end) {
    try (RocksIterator walk = keys.iterator()) {
      walk.seek(start);
      for (byte[] name = keys.nameAt(walk);
          Arrays.compareUnsigned(name, end) < 0;
          name = keys.nameAt(walk)) {
        if (closed) {
          return;
        }
        add(Entry.keyInName(name));
        walk.next();
      }
      rangesLeft.decrementAndGet();
    } catch (IOException damaged) {
      // The filter stays incomplete and is not used. A lookup that meets the damage reports it.
    }
  }

  private boolean hasRoom() {
    return bits.capacity() > Long.BYTES;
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
