package org.urlonce.run.plan;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.read.check.HistogramSink;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.source.Source;

/**
 * An estimate of the distinct keys in some files, from their first records. The share of new keys
 * in the second half of the sample is assumed to hold for the rest of the files.
 *
 * @param newShare that share
 * @param keys how many distinct keys that makes
 * @param keyBytes the mean length of a key
 * @param recordBytes the mean length of a record
 */
record KeySample(double newShare, double keys, double keyBytes, double recordBytes) {
  private static final int RECORDS = 16 << 10;

  /** Reads at most this part of the files. */
  private static final int SHARE = 32;

  private static final int LONG_RECORD = 6;
  private static final int MOST_BYTES = 32 << 20;

  /**
   * Samples the inputs, which must be recognised files with about {@code textBytes} of text. All
   * keys of the lists are assumed to be new.
   */
  static KeySample of(List<Source> sources, ChunkReader reader, long textBytes) throws IOException {
    Counter counter = new Counter();
    reader.preview(
        HistogramSink.NONE,
        () ->
            counter.records < RECORDS
                && counter.bytesRead <= Math.min(MOST_BYTES, textBytes / SHARE),
        counter);
    int records = Math.max(1, counter.records);
    double recordBytes = Math.max(1, (double) counter.bytes / records);
    double newShare =
        (double) counter.isNew.get(records / 2, records).cardinality() / (records - records / 2);
    long listBytes =
        sources.stream().filter(source -> !source.isMain()).mapToLong(Source::size).sum();
    double keyBytes = Math.max(1, (double) counter.keyBytes / records);
    return new KeySample(
        newShare,
        counter.isNew.cardinality() + newShare * textBytes / recordBytes + listBytes / keyBytes,
        keyBytes,
        recordBytes);
  }

  /**
   * Whether a record is so much longer than its key that reading it again costs more than all else.
   */
  boolean hasLongRecords() {
    return recordBytes > LONG_RECORD * keyBytes;
  }

  /** Tells keys apart by their hashes, which is near enough. */
  private static final class Counter implements ChunkVisitor {
    private final KeyHash hash = KeyHash.random();
    private final long[] seen = new long[2 * RECORDS];
    private final BitSet isNew = new BitSet();
    private int records;
    private long bytes;
    private long keyBytes;
    private long bytesRead;

    @Override
    public void visit(Chunk chunk) {
      bytesRead += chunk.records().bytes().length();
      Slice key = new Slice();
      for (int record = 0; record < chunk.count() && records < RECORDS; record++) {
        boolean hasKey = chunk.key(record, key);
        isNew.set(records++, !hasKey || add(hash.of(key) | 1));
        keyBytes += hasKey ? key.length() : 0;
        bytes += chunk.records().end(record) - chunk.records().start(record) + 1;
      }
    }

    private boolean add(long hashed) {
      int index = (int) (hashed >>> 32) & (seen.length - 1);
      while (seen[index] != 0 && seen[index] != hashed) {
        index = (index + 1) & (seen.length - 1);
      }
      boolean added = seen[index] == 0;
      seen[index] = hashed;
      return added;
    }
  }
}
