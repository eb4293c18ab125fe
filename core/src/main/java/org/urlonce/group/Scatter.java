package org.urlonce.group;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;

/** Keys in a shuffle, addressed by hash so that equal ones meet. A message is a tally and a key. */
public final class Scatter implements Closeable {

  private final Shuffle shuffle;
  private final KeyHash hash;
  private final int partitions;
  private final AtomicInteger longestKey = new AtomicInteger();

  public Scatter(PagePool pool, KeyHash hash, int partitions) {
    this.shuffle = new Shuffle(pool);
    this.hash = hash;
    this.partitions = partitions;
  }

  /** Gives a sink the keys in a slice of messages. */
  public static void unpack(Slice messages, KeySink sink) throws IOException {
    Slice key = new Slice();
    Slice noPayload = new Slice();
    for (Tally tally = new Tally(); !messages.isEmpty(); ) {
      tally.takeFrom(messages);
      sink.accept(messages.takeSized(key), tally, noPayload);
    }
  }

  public KeySink intake() {
    ShuffleWriter writer = shuffle.writer();
    Bytes head = new Bytes();
    return new KeySink() {
      private int longest;

      @Override
      public void accept(Slice key, Tally tally, Slice payload) throws IOException {
        int partition = (int) (((hash.of(key) >>> 32) * partitions) >>> 32);
        writer.post(partition, tally.writeTo(head.clear()).addVarLong(key.length()), key);
        longest = Math.max(longest, key.length());
      }

      @Override
      public void finish() {
        writer.finish();
        longestKey.accumulateAndGet(longest, Math::max);
      }
    };
  }

  public Shuffle shuffle() {
    return shuffle;
  }

  int longestKey() {
    return longestKey.get();
  }

  @Override
  public void close() throws IOException {
    shuffle.close();
  }
}
