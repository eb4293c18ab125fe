package org.urlonce.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Test;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** Pieces that are compressed separately make one stream, whatever kinds of block they have. */
class GzipPieceTest {
  @Test
  void theJdkUnpacksAnySeriesOfPieces() throws IOException {
    Random random = new Random(1);
    Bytes text = new Bytes();
    Bytes packed = new Bytes();
    for (int piece = 0; piece < 3000; piece++) {
      int start = text.length();
      int end =
          start
              + 1
              + random.nextInt(piece % 500 == 0 ? 3 * GzipPiece.BYTES : 1 << random.nextInt(13));
      while (text.length() < end) {
        addStretch(random, text, end - text.length());
      }
      if (piece % 50 == 1) {
        GzipPiece.packSlowly(text.array(), start, end - start, packed);
      } else {
        GzipPiece.pack(new Slice().set(text.array(), start, end), packed);
      }
    }
    byte[] stream = packed.add(new byte[] {3, 0, 0}).toArray();
    try (InputStream unpacked =
        new InflaterInputStream(new ByteArrayInputStream(stream), new Inflater(true))) {
      assertThat(Arrays.mismatch(unpacked.readAllBytes(), text.toArray())).isNegative();
    }
  }

  /**
   * Adds text that leads to varied deflate blocks: noise gives stored blocks, a few bytes give the
   * fixed codes, and repeats give matches of all lengths and distances.
   */
  private static void addStretch(Random random, Bytes text, int most) {
    int letters = 1 << random.nextInt(9);
    int distance = 1 + random.nextInt(1 << random.nextInt(16));
    boolean repeats = random.nextBoolean() && distance <= text.length();
    for (int left = Math.min(most, 1 + random.nextInt(1 << random.nextInt(15))); left > 0; left--) {
      text.add(repeats ? text.array()[text.length() - distance] : random.nextInt(letters));
    }
  }
}
