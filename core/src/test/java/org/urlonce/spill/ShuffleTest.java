package org.urlonce.spill;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.Disk;
import org.urlonce.work.Budget;

class ShuffleTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"8192, true", "67108864, false"})
  void eachAddressGetsItsMessagesInOrderFromPagesAndFiles(long memory, boolean spills)
      throws IOException {
    Random random = new Random(memory);
    Map<Integer, List<String>> posted = new TreeMap<>();
    try (TempSpace space = new TempSpace(new Disk(), folder, 0, 0);
        Shuffle shuffle = new Shuffle(new PagePool(space, new Budget(memory, 1)))) {
      ShuffleWriter writer = shuffle.writer();
      for (int tag = 0; tag < 5000; tag++) {
        int address = random.nextInt(20);
        long number = random.nextLong() >>> random.nextInt(Long.SIZE);
        String body = "x".repeat(random.nextInt(tag % 500 == 0 ? 70_000 : 40));
        writer.post(address, tag, number, Slice.of(body.getBytes(US_ASCII)));
        posted
            .computeIfAbsent(address, any -> new ArrayList<>())
            .add(tag + " " + number + " " + body);
      }
      writer.finish();
      for (int address : shuffle.largestFirst()) {
        assertThat(read(shuffle.peek(address, new Bytes()))).isEqualTo(posted.get(address));
        assertThat(read(shuffle.take(address, new Bytes()))).isEqualTo(posted.remove(address));
        assertThat(read(shuffle.take(address, new Bytes()))).isEmpty();
      }
      assertThat(posted).isEmpty();
      assertThat(space.bytesWritten() > 0).isEqualTo(spills);
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static List<String> read(ShuffleReader reader) throws IOException {
    List<String> found = new ArrayList<>();
    reader.forEach(
        messages -> {
          while (!messages.isEmpty()) {
            int tag = messages.takeInt();
            Slice body = messages.takeSized(new Slice());
            found.add(tag + " " + body.takeVarLong() + " " + body);
          }
        });
    return found;
  }
}
