package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Makes the Nth call of each kind fail, with each method and each kind of output. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class FaultTest {
  private static final AtomicInteger INJECTED = new AtomicInteger();
  private static final String URLS = Fixtures.urls(130, 100);

  enum Way {
    MEMORY(job -> job.memory(Size.mebibytes(1))),
    HAND_OVER(job -> job),
    SIEVE(job -> job.method(Method.SIEVE)),
    SIEVE_WITH_COUNTS(job -> job.method(Method.SIEVE).count(true)),
    SIEVE_WITH_RANKS(job -> job.method(Method.SIEVE).keep(Keep.SHORTEST)),
    PARTITION(job -> job.method(Method.PARTITION)),
    TWO_WAY_SORT(job -> job.method(Method.SORT).fanIn(2)),
    SORTED(job -> job.order(Order.KEY)),
    LIMITED(job -> job.keep(Keep.SHORTEST).maxPerKey(2).skip("77")),
    BITMAP(job -> job.method(Method.BITMAP).bitmapBits(12)),
    RANGED_BITMAP(job -> job.method(Method.BITMAP).bitmapBits(18)),
    HISTORY(job -> job);

    @SuppressWarnings("ImmutableEnumChecker")
    final UnaryOperator<JobBuilder> options;

    Way(UnaryOperator<JobBuilder> options) {
      this.options = options;
    }
  }

  enum Kind {
    FILES,
    DIRECTORY,
    PARTS_FROM_PIPE
  }

  @TempDir Path root;

  /**
   * Five ways are tried with each kind of output. Every other way writes as one of the five does,
   * so one kind of output is enough for it.
   */
  static Stream<Arguments> jobs() {
    Set<Way> withEachKind = Set.of(Way.MEMORY, Way.HAND_OVER, Way.SIEVE, Way.SORTED, Way.HISTORY);
    return Arrays.stream(Way.values())
        .flatMap(
            way ->
                Arrays.stream(Kind.values())
                    .filter(kind -> kind == Kind.DIRECTORY || withEachKind.contains(way))
                    .map(kind -> Arguments.of(way, kind)));
  }

  @AfterAll
  static void report() {
    System.out.println("Faults injected: " + INJECTED);
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void eachFaultEndsInTheRightResultOrAClearErrorThatChangesNothing(Way way, Kind kind)
      throws IOException {
    Path input = Files.writeString(root.resolve("input"), URLS);
    Path folder = root.resolve("outputs");
    INJECTED.addAndGet(FaultSweep.run(root, folder, () -> prepare(way, kind, input, folder)));
  }

  static Stream<String> otherFormats() {
    String few = Fixtures.urls(40, 30);
    return Stream.of(
        ArchiveTest.sitemap(few),
        ArchiveTest.warc(few),
        " CDX a s\n" + few.replace("\n", " 200\n"),
        few.replaceAll("(?m)^.+$", "a)/ 20240101000000 {\"url\":\"$0\"}"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("otherFormats")
  void soDoesEachFaultWithTheOtherFormats(String content) throws IOException {
    Path input = Files.writeString(root.resolve("input"), content);
    Path folder = root.resolve("outputs");
    INJECTED.addAndGet(
        FaultSweep.run(root, folder, () -> prepare(Way.SIEVE, Kind.FILES, input, folder)));
  }

  @Test
  void soDoesEachFaultWithShardsThatAreCopiedOrPackedAgain() throws IOException {
    Path input = Files.createDirectory(root.resolve("input"));
    Files.write(
        input.resolve("0.gz"),
        Fixtures.pack(Compression.GZIP, Fixtures.urls(20, 20).getBytes(UTF_8)));
    Files.write(input.resolve("1.gz"), Fixtures.pack(Compression.GZIP, URLS.getBytes(UTF_8)));
    Path folder = root.resolve("outputs");
    INJECTED.addAndGet(
        FaultSweep.run(root, folder, () -> prepare(Way.HAND_OVER, Kind.DIRECTORY, input, folder)));
  }

  private static Job prepare(Way way, Kind kind, Path input, Path folder) throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
    Path out = Files.createDirectory(folder).resolve("out");
    JobBuilder job =
        way.options.apply(
            Job.builder().memory(Size.kibibytes(16)).threads(2).tempDirectory(folder));
    if (way == Way.HISTORY) {
      job.seen(new MemoryHistory(UrlRules.BYTES, List.of()));
    }
    job.input(kind == Kind.PARTS_FROM_PIPE ? Fixtures.text("pipe", URLS) : Input.file(input));
    if (kind == Kind.FILES) {
      job.output(Output.file(Files.writeString(out, way == Way.HISTORY ? "" : "old\n")));
      job.duplicates(Files.writeString(folder.resolve("duplicates"), "old\n"));
    } else {
      job.output(
          kind == Kind.DIRECTORY && way != Way.SORTED
              ? Output.directory(out)
              : Output.parts(out, Size.kibibytes(1), Compression.NONE));
    }
    return job.build();
  }
}
