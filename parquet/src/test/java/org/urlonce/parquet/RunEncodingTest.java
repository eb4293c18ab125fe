package org.urlonce.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.Slice;

/** Our runs of small numbers, held against the library's reader and writer. */
class RunEncodingTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 8, 11, 16, 17, 25, 31})
  void eachReadsWhatTheOtherWrites(int width) throws IOException {
    RunEncoder ours = new RunEncoder(width);
    for (int round = 0; round < 100; round++) {
      var library =
          new RunLengthBitPackingHybridEncoder(
              width, 64, 1 << 20, HeapByteBufferAllocator.getInstance());
      List<Integer> numbers = new ArrayList<>();
      for (int runs = 1 + random.nextInt(round * 10 + 1); runs > 0; runs--) {
        int number = random.nextInt() >>> (Integer.SIZE - width);
        int count = round % 3 == 0 ? 1 : 1 + random.nextInt(1 << random.nextInt(7));
        ours.addRepeated(number, count);
        numbers.addAll(Collections.nCopies(count, number));
      }
      for (int number : numbers) {
        library.writeInt(number);
      }
      byte[] written = ours.finish().toArray();
      var reader = new RunLengthBitPackingHybridDecoder(width, new ByteArrayInputStream(written));
      List<Integer> read = new ArrayList<>();
      while (read.size() < numbers.size()) {
        read.add(reader.readInt());
      }
      assertThat(read).isEqualTo(numbers);
      ByteArrayOutputStream theirs = new ByteArrayOutputStream();
      library.toBytes().writeAllTo(theirs);
      assertThat(decode(width, theirs.toByteArray(), numbers.size())).isEqualTo(numbers);
    }
  }

  @Test
  void aLongRunTakesAFewBytes() {
    RunEncoder runs = new RunEncoder(1);
    runs.addRepeated(1, 500);
    runs.addRepeated(1, 503);
    assertThat(runs.finish().toArray()).containsExactly(0xD6, 0x0F, 1);
  }

  @Test
  void runsThatEndTooSoonAreRefused() throws IOException {
    byte[] sixteenBytesCut = {5, 1, 2, 3};
    assertThat(decode(8, sixteenBytesCut, 3)).containsExactly(1, 2, 3);
    assertThatThrownBy(() -> decode(8, sixteenBytesCut, 4)).isInstanceOf(EOFException.class);
    assertThatThrownBy(() -> decode(8, new byte[] {4, 9}, 3)).isInstanceOf(EOFException.class);
  }

  private List<Integer> decode(int width, byte[] runs, int count) throws IOException {
    RunDecoder decoder = new RunDecoder(width, Slice.of(runs));
    List<Integer> numbers = new ArrayList<>();
    while (numbers.size() < count) {
      int[] batch = new int[Math.min(count - numbers.size(), 1 + random.nextInt(40))];
      decoder.read(batch, batch.length);
      Arrays.stream(batch).forEach(numbers::add);
    }
    return numbers;
  }
}
