package org.urlonce.parquet;

import java.util.Arrays;
import org.urlonce.format.columns.RowShards;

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
    for (long row = 0; row < rows; row++) {
      int output = group.outputOf(row);
      if (output >= 0) {
        group.counts[output]++;
      }
    }
    return group;
  }

  /** The output of a row of the group, or a negative number if it goes to none of these outputs. */
  int outputOf(long row) {
    int output = all.of(firstRow + row) - firstShard;
    return output < counts.length ? output : -1;
  }

  long total() {
    return Arrays.stream(counts).asLongStream().sum();
  }
}
