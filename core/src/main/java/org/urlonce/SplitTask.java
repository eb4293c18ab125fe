package org.urlonce;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;

/**
 * One task of a {@link SplitJob}, which does one of these steps. A repeated step gives the same
 * result. What a step returns can be read until the task is closed.
 */
public interface SplitTask extends Closeable {
  /**
   * The first step, for each split: gives blocks of keys, each with the partition that it is for.
   */
  Iterator<Map.Entry<Integer, byte[]>> scatter(int split) throws IOException;

  /**
   * The second step, for each partition: takes its blocks of keys, and gives blocks of verdicts,
   * each with the split that it is for.
   */
  Iterator<Map.Entry<Integer, byte[]>> judge(Iterator<byte[]> blocks) throws IOException;

  /**
   * The last step, for each split of an input, unless the job {@linkplain SplitJob#sorts sorts}:
   * writes its records.
   */
  void write(int split, Iterator<byte[]> verdicts) throws IOException;

  /**
   * The third step in a job that sorts, for each split of an input: gives its records as pairs of
   * sort key and record.
   */
  Iterator<Map.Entry<byte[], byte[]>> records(int split, Iterator<byte[]> verdicts)
      throws IOException;

  /**
   * A further step for each split of an input, if the job reports its removed records: writes the
   * split's part of that report.
   */
  void writeRemoved(int split, Iterator<byte[]> verdicts) throws IOException;

  /**
   * The last step in a job that sorts: writes one shard, or one range of the sorted records. Both
   * are numbered from 0.
   */
  void writeSorted(int shardOrRange, Iterator<Map.Entry<byte[], byte[]>> records)
      throws IOException;
}
