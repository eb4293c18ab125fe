package org.urlonce.decide;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.urlonce.read.chunk.Chunk;

/** Whole jobs in a test are too small to need a second marker, so the layout is checked here. */
class FingerprintWriterTest {
  @Test
  void anEntryAndItsChunksMarkerGiveThePositionBack() {
    Random random = new Random(1);
    for (int round = 0; round < 100_000; round++) {
      int indexBits = 1 + random.nextInt(Chunk.INDEX_BITS);
      int chunk = Integer.MAX_VALUE >>> random.nextInt(Integer.SIZE);
      chunk &= random.nextBoolean() ? -1 : random.nextInt();
      int last = (1 << indexBits) - 2;
      int record = random.nextBoolean() ? last : random.nextInt(last + 1);
      long first = FingerprintWriter.firstPlace(chunk, indexBits);
      long marker = FingerprintWriter.marker(first);
      long entry = FingerprintWriter.entry(random.nextLong(), first + record);

      assertThat(FingerprintWriter.isMarker(marker)).isTrue();
      assertThat(FingerprintWriter.isMarker(entry)).isFalse();
      long position = FingerprintWriter.position(marker, entry);
      assertThat(Chunk.numberOf(position)).isEqualTo(chunk);
      assertThat(Chunk.indexOf(position)).isEqualTo(record);
    }
  }
}
