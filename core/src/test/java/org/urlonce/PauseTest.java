package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.read.Limits;
import org.urlonce.run.Engine;

/**
 * The same bytes give the same result as a file and as a pipe, with any pauses, chunks and threads.
 */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class PauseTest {
  private static final long FIRST_SEED = Long.getLong("seed", 0);
  private static final int RUNS = Fixtures.runs(150, 600);

  private static final List<String> TOPS =
      List.of(
          "",
          " ",
          "# a note",
          "# Terms: https://a.example/terms, \"or so",
          "# n,url",
          "#",
          "Report",
          "Crawl of https://a.example/",
          "n,url",
          "url\tn",
          "url",
          "sep=;",
          "!meta 0 {}",
          " CDX N b a",
          "[",
          "{",
          "\"url\": 1}",
          "<?xml version=\"1.0\"?>",
          "<urlset>",
          "WARC/1.0",
          "%PDF-1.4",
          "\u00ef\u00bb\u00bfn,url",
          "\1\2\3\4\5");

  /** Patterns for rows. Each percent sign is replaced by a number. */
  private static final List<String> ROWS =
      List.of(
          "https://a.example/%",
          "https://a.example/%?utm_source=x",
          "%,https://a.example/%",
          "https://a.example/%\t%",
          "\"%\",\"https://a.example/%\"",
          "{\"url\":\"https://a.example/%\"}",
          "[\"https://a.example/%\"]",
          "/%",
          "a.example/%",
          "https://a.example/% [200]",
          "word%",
          "https://a.example/two words%",
          "example,a)/% 20240101000000 {\"url\": \"https://a.example/%\"}",
          "<url><loc>https://a.example/%</loc></url>",
          "\1\2%\3\4\5\6");

  @TempDir Path folder;

  @Test
  void howTheBytesArriveChangesNothing() throws IOException {
    Set<String> outcomes = new TreeSet<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      byte[] bytes = content(random);
      Path file =
          Files.write(
              folder.resolve(pick(random, List.of("a", "a.txt", "a.csv", "a.json"))), bytes);
      long options = random.nextLong();
      boolean isReadable =
          outcome(Job.builder().input(Input.file(file)), random).startsWith("exit 0");
      String expected = outcome(job(new Random(options), Input.file(file), isReadable), random);
      for (int run = 0; run < 2; run++) {
        Input pipe = Input.stream(file.toString(), pausing(bytes, random));
        assertThat(outcome(job(new Random(options), pipe, isReadable), random))
            .as("-Dseed=%d", seed)
            .isEqualTo(expected);
      }
      outcomes.add(expected.substring(0, "exit 0".length()));
    }
    assertThat(outcomes).containsExactly("exit 0", "exit 1", "exit 2");
  }

  private static byte[] content(Random random) {
    String end = pick(random, List.of("\n", "\n", "\r\n", "\r"));
    StringBuilder text = new StringBuilder();
    for (int lines = random.nextInt(4); lines > 0; lines--) {
      text.append(pick(random, TOPS.subList(0, random.nextBoolean() ? 10 : TOPS.size())))
          .append(end);
    }
    String row = pick(random, ROWS);
    for (int lines = pick(random, List.of(0, 1, 2, 12, 400)); lines > 0; lines--) {
      text.append(
              (random.nextInt(200) == 0 ? pick(random, ROWS) : row)
                  .replace("%", "" + random.nextInt(9)))
          .append(lines > 1 || random.nextBoolean() ? end : "");
    }
    return text.toString().getBytes(ISO_8859_1);
  }

  private JobBuilder job(Random random, Input drawn, boolean isReadable) throws IOException {
    Input urls =
        Input.file(
            Files.writeString(
                folder.resolve("urls"), "https://a.example/1\nhttps://a.example/x\n"));
    JobBuilder job = Job.builder();
    switch (random.nextInt(3)) {
      case 0 -> job.input(drawn);
      case 1 -> job.input(drawn).exclude(urls);
      default -> job.input(urls).exclude(drawn);
    }
    switch (random.nextInt(5)) {
      case 0, 1 -> job.key(random.nextBoolean() ? "url" : "2");
      case 2 -> job.rules(UrlRules.BYTES.ignoring(Ignore.TRACKING));
      case 3 -> job.extract(true);
      // A lenient job skips a file that it cannot read, and fails on such a pipe.
      default -> job.lenient(random.nextInt(8) == 0 && isReadable);
    }
    return job;
  }

  /** The exit status that the command would have, and the output. */
  private String outcome(JobBuilder builder, Random random) throws IOException {
    Path out = folder.resolve("out");
    Files.deleteIfExists(out);
    int threads = 1 + random.nextInt(4);
    Limits limits =
        new Limits(64 << random.nextInt(8), 1 << 20, 1 << 20, 10 << 20, threads).impatient();
    try {
      Engine.run(
          builder
              .threads(threads)
              .memory(Size.mebibytes(32))
              .output(Output.file(out))
              .build()
              .settings(),
          limits,
          new Disk(),
          KeyHash::random);
      return "exit 0\n" + Files.readString(out, ISO_8859_1);
    } catch (UrlOnceException | UsageException e) {
      assertThat(out).doesNotExist();

      return e instanceof UsageException ? "exit 2" : "exit 1";
    }
  }

  /** A stream of these bytes that pauses a few times, mostly within the first lines. */
  private static InputStream pausing(byte[] bytes, Random random) {
    TreeSet<Integer> pauses =
        random
            .ints(3, 0, 1 + Math.min(bytes.length, pick(random, List.of(20, 100, 6000))))
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int from, int count) {
        if (pauses.remove(pos)) {
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(4));
        }
        return super.read(
            into, from, pauses.isEmpty() ? count : Math.min(count, pauses.first() - pos));
      }
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
