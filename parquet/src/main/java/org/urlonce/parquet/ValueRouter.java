package org.urlonce.parquet;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each value of a column chunk to the output that its row goes to, a vector at a time. */
final class ValueRouter {
  private final GroupRows rows;
  private final List<@Nullable PageBuilder> builders;

  /** The slots of a vector that go to some output, and those outputs. */
  private final int[] chosen = new int[ValueReader.SLOTS];

  private final int[] outputs = new int[ValueReader.SLOTS];

  /** The same slots by output, and where each output's slots end. */
  private final int[] sorted = new int[ValueReader.SLOTS];

  private final int[] ends;

  /** The outputs of a vector's rows. */
  private final int[] rowOutputs = new int[ValueReader.SLOTS];

  /** The row of the last value, and its output. */
  private long row = -1;

  private int lastOutput = -1;

  /** Routes to a builder for each output. That of an output with no rows may be null. */
  ValueRouter(GroupRows rows, List<@Nullable PageBuilder> builders) {
    this.rows = rows;
    this.builders = builders;
    this.ends = new int[builders.size()];
  }

  /** Routes a reader's current vector and all later ones. Returns how many rows they hold. */
  long routeAll(ValueReader reader) throws IOException {
    if (reader.repetitions[reader.from] > 0) {
      throw new EOFException("a column starts in the middle of a row");
    }
    do {
      if (reader.repetitions[reader.from] == 0 && lastOutput >= 0) {
        builder(lastOutput).endRow();
      }
      int count =
          reader.isFlat() && rows.all().hasOneOutput() ? chooseRows(reader) : choose(reader);
      ends[0] = count;
      int[] slots = builders.size() > 1 ? sortByOutput(count) : chosen;
      for (int output = 0, from = 0; output < ends.length; from = ends[output++]) {
        if (from < ends[output]) {
          builder(output).add(reader, slots, from, ends[output]);
          if (output != lastOutput) {
            builder(output).endRow();
          }
        }
      }
    } while (reader.next());
    return row + 1;
  }

  /** The usual case, in a third of the time that {@link #choose} takes. Each row is whole. */
  private int chooseRows(ValueReader reader) {
    int count =
        rows.all()
            .listCopied(rows.firstRow() + row + 1, reader.to - reader.from, reader.from, chosen);
    row += reader.to - reader.from;
    return count;
  }

  /** It has no branch, since duplicates come at random. */
  private int choose(ValueReader reader) {
    int count = 0;
    int continues = Integer.signum(reader.repetitions[reader.from]);
    rows.readOutputs(row + 1 - continues, rowOutputs, reader.to - reader.from);
    int index = continues - 1;
    for (int slot = reader.from; slot < reader.to; slot++) {
      index += (reader.repetitions[slot] - 1) >>> (Integer.SIZE - 1);
      chosen[count] = slot;
      outputs[count] = rowOutputs[index];
      count += ~rowOutputs[index] >>> (Integer.SIZE - 1);
    }
    row += index + 1 - continues;
    lastOutput = rowOutputs[index];
    return count;
  }

  private int[] sortByOutput(int count) {
    Arrays.fill(ends, 0);
    for (int i = 0; i < count; i++) {
      ends[outputs[i]]++;
    }
    for (int output = 0, start = 0; output < ends.length; output++) {
      int size = ends[output];
      ends[output] = start;
      start += size;
    }
    for (int i = 0; i < count; i++) {
      sorted[ends[outputs[i]]++] = chosen[i];
    }
    return sorted;
  }

  private PageBuilder builder(int output) {
    return requireNonNull(builders.get(output), "a column has too many rows");
  }
}
