package org.urlonce.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.urlonce.Keep;
import org.urlonce.Listener;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.Disk;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

class SorterTest {
  /** Keys of few letters share long prefixes, and zeros look like the padding past a key's end. */
  private static final byte[] LETTERS = {0, 0, 'a', -1};

  @TempDir Path directory;

  @Test
  void givesWhatATreeMapGives() throws IOException {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      Sorting sorting = new Sorting(Keep.FIRST, random.nextBoolean(), 2 + random.nextInt(30), 0);
      Comparator<byte[]> rising = Arrays::compareUnsigned;
      Map<byte[], long[]> model = new TreeMap<>(sorting.descending() ? rising.reversed() : rising);
      Budget budget = new Budget(2000 << random.nextInt(8), 1);
      List<String> sorted = new ArrayList<>();
      try (TempSpace space = new TempSpace(new Disk(), directory, 2048, seed % 8);
          Sorter sorter = new Sorter(space, budget, sorting, Listener.SILENT)) {
        KeySink intake = sorter.intake();
        byte[] stem = randomKey(random, new byte[0], 300);
        for (long position = 0; position < 4000; position++) {
          long first = position;
          stem = random.nextInt(1500) == 0 ? randomKey(random, stem, 20) : stem;
          byte[] key = randomKey(random, stem, 1 << random.nextInt(6));
          model.computeIfAbsent(key, k -> new long[] {first, 0})[1]++;
          intake.accept(Slice.of(key), new Tally().set(position << 30, 1, 0), new Slice());
        }
        intake.finish();
        sorter.drain(
            budget,
            () ->
                (key, tally, payload) ->
                    sorted.add(line(key.toArray(), tally.position >> 30, tally.count)));
        assertThat(space.bytesWritten()).isPositive();
      }
      assertThat(sorted)
          .as("seed %d", seed)
          .isEqualTo(
              model.entrySet().stream()
                  .map(e -> line(e.getKey(), e.getValue()[0], e.getValue()[1]))
                  .toList());
    }
  }

  /** Nearly always the whole stem, and up to so many letters more. */
  private static byte[] randomKey(Random random, byte[] stem, int most) {
    int kept = random.nextInt(40) == 0 ? random.nextInt(stem.length + 1) : stem.length;
    byte[] key = Arrays.copyOf(stem, kept + random.nextInt(most));
    for (int at = kept; at < key.length; at++) {
      key[at] = LETTERS[random.nextInt(LETTERS.length)];
    }
    return key;
  }

  private static String line(byte[] key, long first, long count) {
    return HexFormat.of().formatHex(key) + " " + first + " " + count;
  }
}
