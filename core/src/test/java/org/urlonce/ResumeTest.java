package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.KeyHash;
import org.urlonce.codec.Text;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

@Timeout(60)
class ResumeTest {
  @TempDir Path root;
  private Path in;
  private Path out;

  /** A disk that counts finished output files, and fails on any after the first {@code most}. */
  private static final class Stopping extends Disk {
    final AtomicInteger finished = new AtomicInteger();
    private final int most;

    Stopping(int most) {
      this.most = most;
    }

    @Override
    public void sync(FileChannel file) {}

    @Override
    public void rename(Path from, Path to) throws IOException {
      if (to.toString().matches(".*/output/[^.].*") && finished.incrementAndGet() > most) {
        throw new IOException("Input/output error");
      }
      super.rename(from, to);
    }
  }

  @BeforeEach
  void name() throws IOException {
    in = Files.createDirectory(root.resolve("in"));
    out = root.resolve("a/b/out");
    writeInputs(Compression.NONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "gzip", "parts", "sorted", "shards"})
  void aJobGoesOnFromItsFinishedFilesInAnotherMemory(String kind) throws IOException {
    writeInputs(kind.equals("gzip") ? Compression.GZIP : Compression.NONE);
    Function<Path, JobBuilder> job =
        place ->
            job()
                .order(kind.equals("sorted") ? Order.KEY : Order.INPUT)
                .output(
                    switch (kind) {
                      case "parts", "sorted" ->
                          Output.parts(place, Size.kibibytes(1), Compression.GZIP);
                      case "shards" -> Output.shards(place, 5, Compression.NONE);
                      default -> Output.directory(place);
                    });
    Totals whole = UrlOnce.run(job.apply(root.resolve("whole")).resume(false).build());
    Map<String, String> wanted = read(root.resolve("whole"));

    assertThatThrownBy(() -> run(job.apply(out).memory(Size.kibibytes(16)), 3))
        .hasMessageContaining("Input/output");
    assertThat(out).doesNotExist();
    assertThat(run(job.apply(out).threads(1), 99)).isEqualTo(wanted.size() - 3);
    assertThat(read(out)).isEqualTo(wanted);

    assertThat(UrlOnce.run(job.apply(out).build()))
        .usingRecursiveComparison()
        .comparingOnlyFields("records", "kept", "filteredBy")
        .isEqualTo(whole);
    assertThat(Fixtures.names(out.getParent())).containsExactly("out");
  }

  @Test
  void otherInputsListsOrOptionsStartAfreshOrAreRefused() throws IOException {
    Path hosts = Files.writeString(root.resolve("hosts"), "a.example\n");
    List<IOConsumer<JobBuilder>> changes =
        List.of(
            job -> job.keep(Keep.LAST),
            job -> job.rules(UrlRules.NORMALIZE),
            job -> Files.writeString(hosts, "b.example\n"),
            job -> Files.delete(in.resolve("0")),
            job -> {
              FileTime time = Files.getLastModifiedTime(in.resolve("1"));
              Files.setLastModifiedTime(
                  Files.writeString(
                      in.resolve("1"), Files.readString(in.resolve("1")).replace('1', '2')),
                  time);
            });
    List<String> causes =
        List.of(
            "other options", "other options", "hosts has changed", "0 was read", "1 has changed");
    for (boolean isPublished : List.of(false, true)) {
      for (IOConsumer<JobBuilder> change : changes) {
        Files.writeString(hosts, "a.example\n");
        writeInputs(Compression.NONE);
        FileUtils.deleteDirectory(out.toFile());
        JobBuilder job = job().excludeHosts(Input.file(hosts));
        assertThat(catchThrowable(() -> run(job, isPublished ? 99 : 2)) == null)
            .isEqualTo(isPublished);
        change.accept(job);
        if (isPublished) {
          assertThatThrownBy(() -> run(job, 99))
              .hasMessageContaining(causes.get(changes.indexOf(change)));
        } else {
          assertThat(run(job, 99)).isEqualTo(Fixtures.names(in).size());
        }
      }
    }
  }

  @Test
  void listsThatAreFetchedAgainAreUnchanged() throws IOException {
    Path hosts = root.resolve("hosts");
    Path old = root.resolve("old");
    for (int expected : List.of(Fixtures.names(in).size(), 0)) {
      Files.deleteIfExists(hosts);
      Files.writeString(hosts, "a.example\n");
      Files.writeString(old, Files.readAllLines(in.resolve("0")).get(0));
      assertThat(run(job().excludeHosts(Input.file(hosts)).exclude(Input.file(old)), 99))
          .isEqualTo(expected);
    }
  }

  @Test
  void aFinishedFileOfAnotherSizeIsMadeAgain() throws IOException {
    run(job(), 99);
    String whole = Files.readString(out.resolve("0"));
    FileUtils.deleteDirectory(out.toFile());
    assertThatThrownBy(() -> run(job(), 2)).isInstanceOf(IOException.class);
    try (Stream<Path> files = Files.walk(out.getParent())) {
      Files.writeString(
          files.filter(file -> file.endsWith("output/0")).findAny().orElseThrow(), "cut");
    }
    assertThat(run(job(), 99)).isEqualTo(Fixtures.names(in).size() - 1);
    assertThat(out.resolve("0")).hasContent(whole);
  }

  @Test
  void aPublishedResultGetsWhatItIsOwedUnlessItHasLostAFile() throws IOException {
    run(job(), 99);
    assertThat(run(job().duplicates(root.resolve("repeats")).stats(root.resolve("stats")), 99))
        .isZero();
    assertThat(root.resolve("repeats")).isNotEmptyFile();
    assertThat(root.resolve("stats")).isNotEmptyFile();

    Files.delete(out.resolve("2"));
    assertThatThrownBy(() -> run(job().stats(root.resolve("stats")), 99))
        .hasMessageContaining("changed or removed");
    assertThat(root.resolve("stats")).doesNotExist();
  }

  @Test
  void aReportIsMadeAgainUnlessItIsTheOneThatWasPublished() throws IOException {
    Path report = root.resolve("report");
    run(job().duplicates(report), 99);
    String repeats = Files.readString(report);
    assertThat(UrlOnce.run(job().duplicates(report).build()).readBytes())
        .isLessThan(UrlOnce.run(job().removed(report).build()).readBytes());
    assertThat(report).content().startsWith("file\tline");
    run(job().duplicates(report), 99);
    assertThat(report).hasContent(repeats);
  }

  @Test
  void oldTotalsAreGoneAfterAnEarlyFailureAndNewOnesMayLieInTheNewFolder() throws IOException {
    Path stats = Files.writeString(root.resolve("stats"), "old");
    assertThatThrownBy(() -> run(job().stats(stats).tempDirectory(root.resolve("none")), 99))
        .hasMessageContaining("temporary");
    assertThat(stats).doesNotExist();
    run(job().stats(out.resolveSibling("stats")), 99);
    assertThat(out.resolveSibling("stats")).isNotEmptyFile();
  }

  @Test
  void noOutputTakesTheNameOfTheReceipt() throws IOException {
    Path input = Files.writeString(in.resolve(".urlonce-job"), "a\n");
    assertThatThrownBy(() -> run(job().input(Input.file(input)), 99))
        .hasMessageContaining("rename the input");
  }

  @Test
  void workThatNobodyResumesIsRemovedByTheNextRun() throws IOException {
    assertThatThrownBy(() -> run(job(), 0)).hasMessageContaining("Input/output");
    assertThat(root.resolve("a")).doesNotExist();
    assertThatThrownBy(() -> run(job(), 2)).hasMessageContaining("Input/output");
    assertThat(Fixtures.names(out.getParent()))
        .singleElement()
        .asString()
        .startsWith(".out.urlonce-");
    run(job().resume(false), 99);
    assertThat(Fixtures.names(out.getParent())).containsExactly("out");
  }

  @Test
  void whatCannotBeRepeatedIsWrongUsage() {
    for (JobBuilder job :
        List.of(
            job().input(Fixtures.text("pipe", "a\n")),
            job().exclude(Fixtures.text("pipe", "a\n")),
            job().method(Method.BITMAP),
            job().output(Output.directory(in.resolve("out"))),
            job().output(Output.file(out)),
            job().seen(new MemoryHistory(UrlRules.BYTES, List.of())))) {
      assertThatThrownBy(() -> run(job, 99))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("--resume");
    }
  }

  private void writeInputs(Compression compression) throws IOException {
    for (int file = 0; file < 6; file++) {
      String urls =
          IntStream.range(40 * file, 40 * file + 60)
              .mapToObj(n -> "https://h" + n % 31 + ".example/" + n + "\n")
              .collect(Collectors.joining());
      Files.write(in.resolve("" + file), Fixtures.pack(compression, urls.getBytes(UTF_8)));
    }
  }

  private JobBuilder job() {
    return Job.builder()
        .input(Input.file(in))
        .output(Output.directory(out))
        .resume(true)
        .tempDirectory(root);
  }

  /** Runs a job that may finish up to {@code mostFiles} files, and returns how many it wrote. */
  private static int run(JobBuilder job, int mostFiles) throws IOException {
    Stopping disk = new Stopping(mostFiles);
    Engine.run(job.build().settings(), disk, KeyHash::random);
    return disk.finished.get();
  }

  private static Map<String, String> read(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (String name : Fixtures.names(folder)) {
      try (InputStream text =
          Text.open(Files.newInputStream(folder.resolve(name)), 1 << 24, 0).stream()) {
        files.put(name, new String(text.readAllBytes(), UTF_8));
      }
    }
    files.remove(".urlonce-job");
    return files;
  }
}
