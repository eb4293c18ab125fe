package org.urlonce.decide;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Lines;
import org.urlonce.group.Tally;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkIndex;
import org.urlonce.read.ExcerptWriter;
import org.urlonce.read.Limits;
import org.urlonce.read.Source;

/** The records that survive so far, for a job whose verdicts depend on the end of the input. */
final class Survivors {
  /** The bytes that the objects for one held record take, without its text. */
  static final int BYTES_EACH = 150;

  /** Each input, with the number of its first chunk. */
  private final Map<Source, Integer> inputs = new ConcurrentHashMap<>();

  /**
   * The survivors of each shard of the table. The last element holds the records that have no key.
   */
  private final List<List<Survivor>> held;

  private static final class Survivor {
    Source source;
    byte[] text = {};
    int length;
    int lineEnd;
    long position;
    long count = 1;
    long marks = Tally.NO_KEY;

    Survivor(Source source) {
      this.source = source;
    }
  }

  Survivors(int shards) {
    held = Stream.<List<Survivor>>generate(ArrayList::new).limit(shards + 1L).toList();
  }

  /**
   * Notes the input of a chunk, and holds its records that have no key. Returns the memory that
   * those take.
   */
  long begin(Chunk chunk, boolean hasKeyless) {
    long bytes = 0;
    if (chunk.source().isMain()) {
      inputs.merge(chunk.source(), chunk.number(), Math::min);
      Slice key = new Slice();
      for (int record = 0; hasKeyless && record < chunk.count(); record++) {
        if (!chunk.key(record, key)) {
          synchronized (this) {
            bytes += hold(held.size() - 1, nextPlace(held.size() - 1), chunk, record);
          }
        }
      }
    }
    return bytes;
  }

  /** The index that the next new survivor in a shard gets. */
  int nextPlace(int shard) {
    return held.get(shard).size();
  }

  /**
   * Holds a record at an index in a shard, replacing any record there. Returns how much more memory
   * this takes.
   */
  long hold(int shard, int place, Chunk chunk, int record) {
    long more = 0;
    if (place == nextPlace(shard)) {
      held.get(shard).add(new Survivor(chunk.source()));
      more = BYTES_EACH;
    }
    Survivor survivor = held.get(shard).get(place);
    Bytes bytes = chunk.records().bytes();
    int end = chunk.records().end(record);
    survivor.source = chunk.source();
    survivor.position = chunk.position(record);
    survivor.lineEnd =
        end < bytes.length() && Lines.isEnd(bytes.array()[end])
            ? Lines.after(bytes.array(), end, bytes.length()) - end
            : 0;
    survivor.length = end + survivor.lineEnd - chunk.records().start(record);
    if (survivor.length > survivor.text.length) {
      more += survivor.length - survivor.text.length;
      survivor.text = Heap.bytes(survivor.length);
    }
    System.arraycopy(
        bytes.array(), chunk.records().start(record), survivor.text, 0, survivor.length);
    return more;
  }

  /** Gives the record at an index in a shard the tally of its key. */
  void finish(int shard, int place, Tally tally) {
    held.get(shard).get(place).count = tally.count;
    held.get(shard).get(place).marks = tally.marks;
  }

  /** Stores all survivors in input order, as a short input that stands for all that was read. */
  void writeTo(ChunkIndex.Store store, Limits limits) throws IOException {
    Map<Source, List<Survivor>> bySource =
        held.stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparingLong(survivor -> survivor.position))
            .collect(Collectors.groupingBy(survivor -> survivor.source));
    Slice text = new Slice();
    for (Map.Entry<Source, Integer> input :
        inputs.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
      ExcerptWriter records = ExcerptWriter.ofRecords(store, input.getKey(), limits);
      for (Survivor survivor : bySource.getOrDefault(input.getKey(), List.of())) {
        records.add(
            text.set(survivor.text, 0, survivor.length),
            survivor.lineEnd,
            survivor.count,
            survivor.marks);
      }
      records.flush();
    }
  }
}
