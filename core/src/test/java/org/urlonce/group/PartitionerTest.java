package org.urlonce.group;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.urlonce.Keep;
import org.urlonce.Listener;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.Disk;
import org.urlonce.read.Marks;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

class PartitionerTest {
  @TempDir Path folder;

  /** A mask of 0 gives all keys one hash, so that only the rounds of overflow can end the work. */
  @ParameterizedTest
  @CsvSource({"FIRST, -1", "LAST, -1", "FIRST, 0"})
  void eachKeyComesOutOnceWithItsCountMarksAndSurvivor(Keep.Rank rank, long mask)
      throws IOException {
    Random random = new Random(1);
    Map<String, Tally> model = new TreeMap<>();
    Map<String, String> found = new ConcurrentHashMap<>();
    Budget budget = new Budget(32 << 10, 2);
    Supplier<KeyHash> hashes =
        () -> {
          KeyHash good = KeyHash.random();
          return (array, from, to) -> good.of(array, from, to) & mask;
        };
    try (TempSpace space = new TempSpace(new Disk(), folder, 0, 0);
        Grouper grouper =
            new Partitioner(
                space,
                budget,
                new Aggregate.Shape(new Keep(rank, ""), 0),
                hashes,
                Listener.SILENT)) {
      KeySink intake = grouper.intake();
      for (int position = 0; position < 8000; position++) {
        String key = "key " + random.nextInt(2000);
        long marks = random.nextInt(10) == 0 ? Marks.inList(random.nextInt(3)) : 0;
        intake.accept(
            Slice.of(key.getBytes(US_ASCII)), new Tally().set(position, 1, marks), new Slice());
        Tally sofar = model.getOrDefault(key, new Tally().set(position, 0, 0));
        model.put(
            key,
            sofar.set(
                rank == Keep.Rank.LAST ? position : sofar.position,
                sofar.count + 1,
                sofar.marks | marks));
      }
      intake.finish();
      grouper.drain(
          budget,
          () ->
              (key, tally, payload) -> assertThat(found.put(key.toString(), show(tally))).isNull());
      assertThat(space.bytesWritten()).isPositive();
    }
    assertThat(found)
        .isEqualTo(
            model.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, each -> show(each.getValue()))));
  }

  private static String show(Tally tally) {
    return tally.position + " " + tally.count + " " + tally.marks;
  }
}
