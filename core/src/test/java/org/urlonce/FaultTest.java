package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Makes the Nth call of each kind fail, with each method and each kind of output. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class FaultTest {
  private static final String URLS = Fixtures.urls(130, 100);

  /** Some options, and the methods that must run in turn for them. */
  enum Way {
    MEMORY("memory", job -> job.memory(Size.mebibytes(1))),
    MEMORY_WITH_COUNTS("memory", job -> job.memory(Size.mebibytes(1)).count(true)),
    HAND_OVER("memory sieve", job -> job),
    HAND_OVER_WITH_COUNTS("memory sieve", job -> job.count(true)),
    SIEVE("sieve", job -> job.method(Method.SIEVE)),
    SIEVE_WITH_LIST(
        "sieve",
        job -> job.method(Method.SIEVE).exclude(Fixtures.text("list", Fixtures.urls(60, 40)))),
    SIEVE_WITH_COUNTS("sieve", job -> job.method(Method.SIEVE).count(true)),
    SIEVE_WITH_RANKS("sieve", job -> job.method(Method.SIEVE).keep(Keep.SHORTEST)),
    PARTITION("partition", job -> job.method(Method.PARTITION)),
    TWO_WAY_SORT("sort", job -> job.method(Method.SORT).fanIn(2)),
    SORTED("sort", job -> job.method(Method.SORT).order(Order.KEY)),
    LIMITED("sort", job -> job.keep(Keep.SHORTEST).maxPerKey(2).skip("77")),
    BITMAP("bitmap", job -> job.method(Method.BITMAP).bitmapBits(12)),
    RANGED_BITMAP("bitmap", job -> job.method(Method.BITMAP).bitmapBits(18)),
    HISTORY("sort", job -> job);

    final String methods;

    @SuppressWarnings("ImmutableEnumChecker")
    final UnaryOperator<JobBuilder> options;

    Way(String methods, UnaryOperator<JobBuilder> options) {
      this.methods = methods;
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

  @ParameterizedTest
  @MethodSource("jobs")
  void eachFaultEndsInTheRightResultOrAClearErrorThatChangesNothing(Way way, Kind kind)
      throws IOException {
    // The first lines are repeats, so that the planner expects all keys to fit the memory.
    String urls =
        way.methods.contains(" ")
            ? Fixtures.urls(12, 1) + URLS.replace("\n", "/a/long/path".repeat(4) + "\n")
            : URLS;
    Path input = Files.writeString(root.resolve("input"), urls);
    Path folder = root.resolve("outputs");
    Totals totals = FaultSweep.run(root, folder, () -> prepare(way, kind, input, folder).build());
    List<List<String>> plans = new ArrayList<>();
    UrlOnce.run(prepare(way, kind, input, folder).listener(Fixtures.notingPlans(plans)).build());
    assertThat(way.methods).endsWith(totals.method());
    assertThat(plans).hasSameSizeAs(way.methods.split(" "));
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
    assertThat(
            FaultSweep.run(
                    root, folder, () -> prepare(Way.SIEVE, Kind.FILES, input, folder).build())
                .method())
        .isEqualTo("sieve");
  }

  @Test
  void soDoesEachFaultWithShardsThatAreCopiedOrPackedAgain() throws IOException {
    Path input = Files.createDirectory(root.resolve("input"));
    Files.write(
        input.resolve("0.gz"),
        Fixtures.pack(Compression.GZIP, Fixtures.urls(20, 20).getBytes(UTF_8)));
    Files.write(input.resolve("1.gz"), Fixtures.pack(Compression.GZIP, URLS.getBytes(UTF_8)));
    Path folder = root.resolve("outputs");
    assertThat(
            FaultSweep.run(
                    root,
                    folder,
                    () -> prepare(Way.HAND_OVER, Kind.DIRECTORY, input, folder).build())
                .method())
        .isEqualTo("partition");
  }

  private static JobBuilder prepare(Way way, Kind kind, Path input, Path folder)
      throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
    Path out = Files.createDirectory(folder).resolve("out");
    JobBuilder job =
        way.options.apply(
            Job.builder().memory(Size.kibibytes(16)).threads(2).tempDirectory(folder));
    if (way == Way.HISTORY) {
      job.seen(new MemoryHistory(UrlRules.BYTES, List.of()));
    }
    job.input(
        kind == Kind.PARTS_FROM_PIPE
            ? Fixtures.text("pipe", Files.readString(input))
            : Input.file(input));
    if (kind == Kind.FILES) {
      job.output(Output.file(Files.writeString(out, way == Way.HISTORY ? "" : "old\n")));
      job.duplicates(Files.writeString(folder.resolve("duplicates"), "old\n"));
    } else {
      job.output(
          kind == Kind.DIRECTORY && way != Way.SORTED
              ? Output.directory(out)
              : Output.parts(out, Size.kibibytes(1), Compression.NONE));
    }
    return job;
  }
}
