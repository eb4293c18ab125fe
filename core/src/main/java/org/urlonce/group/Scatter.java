package org.urlonce.group;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.spill.TempSpace;

/** Keys in a shuffle, addressed by hash so that equal ones meet. A message is a tally and a key. */
public final class Scatter implements Closeable {
  /** Each run holds much for each partition, so only a huge input makes merging them worth it. */
  private static final int FAN_IN = 1024;

  private final Shuffle shuffle;
  private final KeyHash hash;
  private final int partitions;
  private final AtomicInteger longestKey = new AtomicInteger();

  public Scatter(TempSpace space, int outboxBytes, KeyHash hash, int partitions) {
    this.shuffle = new Shuffle(space, outboxBytes, FAN_IN);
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
    ShuffleWriter outbox = shuffle.outbox();
    Bytes head = new Bytes();
    return new KeySink() {
      private int longest;

      @Override
      public void accept(Slice key, Tally tally, Slice payload) throws IOException {
        int partition = (int) (((hash.of(key) >>> 32) * partitions) >>> 32);
        outbox.post(partition, tally.writeTo(head.clear()).addVarLong(key.length()), key);
        longest = Math.max(longest, key.length());
      }

      @Override
      public void finish() throws IOException {
        outbox.finish();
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
