package org.urlonce.write;

import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.read.Source;

/** Some lines of output, in one thread's memory. */
final class Batch {
  /** The text for each shard. */
  final Bytes[] texts;

  /** The first of those, which is the only one unless the output has shards. */
  final Bytes text;

  /** The input that they came from, or null if they are sorted. */
  @Nullable Source source;

  private final boolean notesEnds;
  private int[] ends = new int[16];
  private int count;

  private Bytes current;
  private long otherBytes;

  Batch(int shards, boolean notesEnds) {
    this.texts = Stream.generate(Bytes::new).limit(shards).toArray(Bytes[]::new);
    this.text = texts[0];
    this.current = text;
    this.notesEnds = notesEnds;
  }

  /** The text that the next record is added to. */
  Bytes select(int shard) {
    otherBytes += current.length() - texts[shard].length();
    current = texts[shard];
    return current;
  }

  void endRecord() {
    if (notesEnds) {
      if (count == ends.length) {
        ends = Heap.grow(ends, 2 * count);
      }
      ends[count++] = text.length();
    }
  }

  /** The memory that it holds. */
  long bytes() {
    return otherBytes + current.length() + 8L * count;
  }

  /** The last end of a record that is at most {@code limit}, or 0. */
  int endBefore(long limit) {
    int found = Arrays.binarySearch(ends, 0, count, (int) Math.min(limit, text.length()));
    int index = found >= 0 ? found : -found - 2;
    return index < 0 ? 0 : ends[index];
  }

  void clear(int capacity) {
    for (Bytes each : texts) {
      each.clearAndShrink(capacity / texts.length);
    }
    otherBytes = 0;
    count = 0;
  }
}
