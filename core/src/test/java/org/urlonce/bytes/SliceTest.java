package org.urlonce.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class SliceTest {
  @Test
  void takesNumbersOfEveryLengthAlsoAtTheEndOfTheArray() {
    Random random = new Random(1);
    for (int run = 0; run < 2000; run++) {
      long[] numbers = random.longs(3).map(number -> number >>> random.nextInt(64)).toArray();
      Bytes written = new Bytes();
      for (long number : numbers) {
        written.addVarLong(number);
      }
      Slice slice = Slice.of(written.toArray());
      for (long number : numbers) {
        assertThat(slice.takeVarLong()).isEqualTo(number);
      }
      assertThat(slice.isEmpty()).isTrue();
    }
  }
}
