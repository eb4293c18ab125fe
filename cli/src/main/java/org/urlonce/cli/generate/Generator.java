package org.urlonce.cli.generate;

import java.io.IOException;
import java.util.SplittableRandom;
import org.urlonce.Compression;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UsageException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Compressor;
import org.urlonce.disk.Disk;
import org.urlonce.format.recognize.FileNames;
import org.urlonce.publish.Targets;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Writes one test file. Each line's URL is first drawn as a number, one line after another, which
 * is quick. The numbers are then turned into text on all cores.
 */
public final class Generator {
  private static final int LINES_PER_STEP = 4096;

  private final long size;
  private final double repeats;
  private final boolean skewed;
  private final UrlSpeller speller;
  private final SplittableRandom random;
  private final Turnstile counting = new Turnstile();
  private final Turnstile writing = new Turnstile();
  private long batches;
  private long numbersDrawn;
  private volatile Made made = new Made(0, 0, 0);

  /** What a file holds, before any compression. */
  public record Made(long bytes, long lines, long distinct) {}

  /**
   * Plans a file that ends with the line that reaches {@code size}.
   *
   * @param repeats the share of lines that repeat an earlier one
   * @param skewed whether most repeats are of a few popular URLs
   */
  public Generator(Size size, double repeats, boolean skewed, long seed) {
    if (!(repeats >= 0 && repeats <= 1)) {
      throw new UsageException("--repeats is a share from 0 to 1, such as 0.3");
    }
    this.size = size.bytes();
    this.repeats = repeats;
    this.skewed = skewed;
    this.speller = new UrlSpeller(seed);
    this.random = new SplittableRandom(~seed);
  }

  /** Writes to a file or a stream. Call it once. */
  public Made writeTo(Output output) throws IOException {
    output.place().ifPresent(file -> FileNames.checkColumns(file, false));
    int threads = Runtime.getRuntime().availableProcessors();
    try (Targets targets = new Targets(new Disk(), false, Listener.SILENT);
        Compressor out =
            new Compressor(output.compression(), targets.open(output).create(""), threads)) {
      Workers.run(threads, () -> work(output.compression(), out));
      out.finish();
      targets.prepare();
      targets.commit();
    }
    return made;
  }

  private void work(Compression compression, Compressor out) throws IOException {
    long[] numbers = new long[LINES_PER_STEP];
    int[] ends = new int[LINES_PER_STEP];
    Bytes text = new Bytes();
    Bytes packed = new Bytes();
    while (made.bytes() < size) {
      long ticket = draw(numbers);
      text.clear();
      for (int line = 0; line < numbers.length; line++) {
        speller.addLine(numbers[line], text);
        ends[line] = text.length();
      }
      counting.inTurn(ticket, () -> text.setLength(count(numbers, ends)));
      Slice lines = new Slice().set(text);
      Slice prepared = Compressor.prepare(compression, lines, packed.clear());
      writing.inTurn(ticket, () -> out.write(lines, prepared));
    }
  }

  private synchronized long draw(long[] numbers) {
    for (int line = 0; line < numbers.length; line++) {
      if (numbersDrawn > 0 && random.nextDouble() < repeats) {
        numbers[line] =
            skewed
                ? UrlSpeller.zipf(random, numbersDrawn, StrictMath.log(numbersDrawn + 1.0))
                : random.nextLong(numbersDrawn);
      } else {
        numbers[line] = numbersDrawn++;
      }
    }
    return batches++;
  }

  /** Counts the lines of a batch that the file has room for, and returns their length. */
  private int count(long[] numbers, int[] ends) {
    Made before = made;
    long distinct = before.distinct();
    int lines = 0;
    int length = 0;
    for (; lines < numbers.length && before.bytes() + length < size; lines++) {
      distinct = Math.max(distinct, numbers[lines] + 1);
      length = ends[lines];
    }
    made = new Made(before.bytes() + length, before.lines() + lines, distinct);
    return length;
  }
}
