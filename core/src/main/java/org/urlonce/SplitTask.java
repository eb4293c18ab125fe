package org.urlonce;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;

/**
 * One task of a {@link SplitJob}, which does one of these steps. A step that is done again gives
 * the same. What it returns can be read until the task is closed.
 */
public interface SplitTask extends Closeable {
  /**
   * The first step, for each split: gives blocks of keys, each with the partition that it is for.
   */
  Iterator<Map.Entry<Integer, byte[]>> scatter(int split) throws IOException;

  /**
   * The second, for each partition: takes its blocks, and gives blocks of verdicts, each with its
   * split.
   */
  Iterator<Map.Entry<Integer, byte[]>> judge(Iterator<byte[]> blocks) throws IOException;

  /**
   * The last, for each split of an input, unless the job {@linkplain SplitJob#sorts sorts}: writes
   * its records.
   */
  void write(int split, Iterator<byte[]> verdicts) throws IOException;

  /**
   * The third in a job that sorts, for each split of an input: gives its records, each after what
   * it sorts by.
   */
  Iterator<Map.Entry<byte[], byte[]>> records(int split, Iterator<byte[]> verdicts)
      throws IOException;

  /**
   * A further step for each split of an input, if the job lists its removed records: writes its
   * part of that file.
   */
  void writeRemoved(int split, Iterator<byte[]> verdicts) throws IOException;

  /** The last in a job that sorts: writes one shard, or one of some ranges that count from 0. */
  void writeSorted(int shardOrRange, Iterator<Map.Entry<byte[], byte[]>> records)
      throws IOException;
}
