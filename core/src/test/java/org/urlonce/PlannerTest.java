package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

/** Which method does which job, and what it spills. */
@Timeout(120)
class PlannerTest {
  private static final Size MEMORY = Size.mebibytes(8);

  @TempDir Path folder;

  static Stream<UnaryOperator<JobBuilder>> tallies() {
    return Stream.of(
        job -> job.count(true),
        job -> job.only(Only.REPEATED),
        job -> job.keep(Keep.LAST),
        job -> job.count(true).order(Order.COUNT));
  }

  @ParameterizedTest
  @MethodSource("tallies")
  void aThousandKeysNeedNoTemporaryFileHoweverOftenTheyCome(UnaryOperator<JobBuilder> options)
      throws IOException {
    String urls = Fixtures.urls(1000, 1000).repeat(1200);
    for (Input input : List.of(file(urls), Fixtures.text("pipe", urls))) {
      Totals totals = run(options.apply(Job.builder().input(input)));
      assertThat(totals.kept()).isEqualTo(1000);
      assertThat(totals.tempBytes()).isZero();
    }
  }

  @Test
  void filesWithManyKeysGoStraightToTheSieveWhichSpillsNoneOfThem() throws IOException {
    String urls = Fixtures.urls(100_000, 100_000).replace("\n", "/a/long/path".repeat(10) + "\n");
    Totals totals = run(Job.builder().input(file(urls)));
    assertThat(totals.method()).isEqualTo("sieve");
    assertThat(totals.tempBytes()).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = {"FIRST", "LAST", "SHORTEST"})
  void ofManyKeysOnlyThoseWithTooManyRecordsAreRanked(Keep.Rank rank) throws IOException {
    String urls =
        Fixtures.urls(150_000, 120_000).replace("\n", "/a/long/path".repeat(4) + "\n")
            + "https://a.com/\n".repeat(9)
            + Fixtures.urls(900, 300);
    JobBuilder job = Job.builder().input(file(urls)).keep(new Keep(rank, "")).maxPerKey(2);
    Totals counted = run(job);
    String kept = Fixtures.outputOf(job);
    Totals sorted = run(job.method(Method.SORT));
    assertThat(kept).isEqualTo(Fixtures.outputOf(job));
    assertThat(counted.kept()).isEqualTo(sorted.kept());
    assertThat(counted.tempBytes()).isLessThan(sorted.tempBytes() * 3 / 4);
  }

  @Test
  void shortLinesSpillAtMostThreeTimesTheirText() throws IOException {
    String lines =
        IntStream.range(0, 1_200_000)
            .mapToObj(i -> 10_000_000 + i % 600_000 + "\n")
            .collect(Collectors.joining());
    for (Input input : List.of(file(lines), Fixtures.text("pipe", lines))) {
      assertThat(run(Job.builder().input(input).count(true)).tempBytes())
          .isBetween(1L, 3L * lines.length());
    }
  }

  @Test
  void shortLinesGoToTheSieveIfTheMemoryHoldsMostOfWhatItWouldSpill() throws IOException {
    String lines =
        IntStream.range(0, 1_200_000)
            .mapToObj(i -> 1_000_000_000 + i + "\n")
            .collect(Collectors.joining());
    Totals totals = run(Job.builder().input(file(lines)));
    assertThat(totals.method()).isEqualTo("sieve");
    assertThat(totals.tempBytes()).isLessThan(3L * lines.length());
  }

  @Test
  void longRecordsWhoseKeysFitAreReadOnce() throws IOException {
    String records =
        Fixtures.urls(5000, 5000)
            .replaceAll("(?m)^.+$", "{\"url\":\"$0\",\"text\":\"" + "x".repeat(2000) + "\"}");
    assertThat(run(Job.builder().input(file(records)).key("url")).method()).isEqualTo("memory");
  }

  @Test
  void hostsThatFitTheMemoryAreCountedInOneRead() throws IOException {
    String urls =
        IntStream.range(0, 300_000)
            .mapToObj(i -> "https://h" + i % 20_000 + ".example.com/a/long/path/" + i + "\n")
            .collect(Collectors.joining());
    Totals totals = run(Job.builder().input(file(urls)).by(By.HOST).count(true).printKey(true));
    assertThat(totals.method()).isEqualTo("memory");
    assertThat(totals.kept()).isEqualTo(20_000);
    assertThat(totals.tempBytes()).isZero();
    assertThat(totals.readBytes()).isLessThan(urls.length() * 3L / 2);
  }

  @Test
  void aListTakesNoThirdReadAndItsRepeatsAreNotSpilled() throws IOException {
    String urls = Fixtures.urls(30_000, 30_000);
    String listed = Fixtures.urls(40_000, 100).replace("\n", "p".repeat(400) + "\n");
    Input list = Input.file(Files.writeString(folder.resolve("list"), listed));
    Totals totals =
        run(
            Job.builder()
                .input(file(urls + listed.substring(0, listed.indexOf('\n') + 1)))
                .exclude(list)
                .method(Method.SIEVE));
    assertThat(totals.filteredBy()).containsEntry(Reason.EXCLUDE, 1L);
    assertThat(totals.tempBytes()).isZero();
    assertThat(totals.readBytes()).isLessThan((urls.length() + listed.length()) * 11L / 4);
  }

  @Test
  void aWrongGuessIsHandedOver() throws IOException {
    String urls =
        Fixtures.urls(100_000, 10)
            + Fixtures.urls(100_000, 100_000).replace("\n", "/a/long/path".repeat(10) + "\n");
    List<List<String>> plans = new ArrayList<>();
    Listener listener = Fixtures.notingPlans(plans);
    assertThat(run(Job.builder().input(file(urls)).listener(listener)).kept()).isEqualTo(100_010);
    assertThat(plans).containsExactly(List.of("reading"), List.of("reading", "pairing", "writing"));
  }

  @Test
  void rawRecordsAreToldFromTheirKeysAfterAHandOver() throws IOException {
    String urls = Fixtures.urls(20_000, 20_000).replace("\n", "#top\n");
    JobBuilder job =
        Fixtures.reading("in", urls.replaceAll("(?m)^.+\n", "$0$0"))
            .format(Format.RAW)
            .rules(UrlRules.BYTES.ignoring(Ignore.FRAGMENT))
            .keep(Keep.SHORTEST)
            .memory(Size.mebibytes(1));
    assertThat(Fixtures.outputOf(job)).isEqualTo(urls);
  }

  @Test
  void aPopularKeyIsNotSpilledForEachRepeat() throws IOException {
    String popular = "https://example.com/" + "p".repeat(400) + "\n";
    Totals totals =
        run(
            Job.builder()
                .input(file(Fixtures.urls(50_000, 50_000).replace("\n", "\n" + popular)))
                .method(Method.SIEVE));
    assertThat(totals.kept()).isEqualTo(50_001);
    assertThat(totals.tempBytes()).isZero();
  }

  @Test
  void sortedRecordsWithNoKeyOutliveAHandOverInTheirOrder() throws IOException {
    String keyless =
        IntStream.range(0, 30_000)
            .mapToObj(n -> "{\"n\":" + n + "}\n")
            .collect(Collectors.joining());
    String mixed = keyless.replaceAll("\\{\"n\":(\\d+)}\n", "$0{\"u\":$1}\n");
    JobBuilder job =
        Fixtures.reading("in", mixed)
            .key("u")
            .order(Order.KEY)
            .duplicates(folder.resolve("d"))
            .memory(Size.mebibytes(1));
    assertThat(Fixtures.outputOf(job)).startsWith(keyless).hasLineCount(60_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"SIEVE", "PARTITION", "SORT"})
  void temporaryFilesGoWhileTheOutputGrows(Method method) throws IOException {
    String urls = Fixtures.urls(40_000, 40_000).replace("\n", "/a/long/path".repeat(15) + "\n");
    List<FileChannel> files = new CopyOnWriteArrayList<>();
    Disk disk =
        new Disk() {
          @Override
          public FileChannel open(
              Path path, Set<? extends OpenOption> options, FileAttribute<?>... mode)
              throws IOException {
            FileChannel file = super.open(path, options, mode);
            files.add(file);
            return file;
          }
        };
    AtomicLong heldAtLastWrite = new AtomicLong();
    OutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int from, int count) {
            heldAtLastWrite.set(
                files.stream()
                    .filter(FileChannel::isOpen)
                    .mapToLong(file -> Uncheck.getAsLong(file::size))
                    .sum());
          }
        };
    JobBuilder job =
        Fixtures.reading("pipe", urls)
            .output(Output.stream("out", out))
            .method(method)
            .order(method == Method.SORT ? Order.KEY : Order.INPUT)
            .threads(1)
            .memory(Size.mebibytes(2));
    Totals totals = Engine.run(job.build().settings(), disk, KeyHash::random);
    assertThat(totals.tempBytes()).isGreaterThan(urls.length() * 3L / 4);
    assertThat(heldAtLastWrite.get()).isLessThan(urls.length() / 2);
  }

  @Test
  void aNamedMethodSaysWhatItCannotServe() {
    JobBuilder job =
        Fixtures.reading("in", "a")
            .method(Method.SIEVE)
            .seen(new MemoryHistory(UrlRules.BYTES, List.of()));
    assertThatThrownBy(() -> run(job))
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("--method sieve", "--seen");
  }

  private Input file(String content) throws IOException {
    return Input.file(Files.writeString(folder.resolve("in"), content));
  }

  private Totals run(JobBuilder job) throws IOException {
    return UrlOnce.run(
        job.memory(MEMORY)
            .threads(2)
            .output(Output.stream("out", OutputStream.nullOutputStream()))
            .build());
  }
}
