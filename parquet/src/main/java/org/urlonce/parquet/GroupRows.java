package org.urlonce.parquet;

import java.util.Arrays;
import org.urlonce.format.RowShards;

/**
 * The rows of one row group that go to some outputs, which are numbered from 0.
 *
 * @param all the shard of each row of the whole file
 * @param firstRow the number in the file of the group's first row
 * @param firstShard the shard of the first output
 * @param counts how many rows each output gets
 */
@SuppressWarnings("ArrayRecordComponent")
record GroupRows(RowShards all, long firstRow, int firstShard, int[] counts) {
  static final GroupRows NONE = new GroupRows(new RowShards(1), 0, 0, new int[1]);

  static GroupRows of(RowShards all, long firstRow, long rows, int firstShard, int shards) {
    GroupRows group = new GroupRows(all, firstRow, firstShard, new int[shards]);
    int[] outputs = new int[ValueReader.SLOTS];
    for (long row = 0; row < rows; row += outputs.length) {
      int count = (int) Math.min(outputs.length, rows - row);
      group.readOutputs(row, outputs, count);
      for (int i = 0; i < count; i++) {
        group.counts[Math.max(0, outputs[i])] += ~outputs[i] >>> (Integer.SIZE - 1);
      }
    }
    return group;
  }

  /**
   * Gives the outputs of some rows of the group, and a negative number for one that goes to none of
   * these outputs.
   */
  void readOutputs(long first, int[] into, int count) {
    all.read(firstRow + first, into, count);
    for (int i = 0; i < count; i++) {
      int output = into[i] - firstShard;
      into[i] = output | (counts.length - 1 - output) >> (Integer.SIZE - 1);
    }
  }

  long total() {
    return Arrays.stream(counts).asLongStream().sum();
  }
}
