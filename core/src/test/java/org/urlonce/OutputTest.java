package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

/** Where output goes, and what is refused before any work. */
class OutputTest {
  @TempDir Path folder;

  @Test
  void theOutputMayBeTheInputThroughALinkAndKeepsItsPermissions() throws IOException {
    Path list = Files.writeString(folder.resolve("list"), "a\na\n");
    Files.setPosixFilePermissions(list, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("list"));
    UrlOnce.run(Job.builder().input(Input.file(list)).output(Output.file(link)).build());
    assertThat(list).hasContent("a");
    assertThat(link).isSymbolicLink();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(list)))
        .isEqualTo("rw-r-----");
    assertThat(Fixtures.names(folder)).containsExactly("link", "list");
  }

  @ParameterizedTest
  @EnumSource(Compression.class)
  void anOutputIsCompressedAsItsNameSaysEvenIfEmpty(Compression compression) throws IOException {
    Path out = folder.resolve("out" + compression.extension());
    for (String urls : List.of("", Fixtures.urls(4000, 4000))) {
      UrlOnce.run(reading("in", urls).memory(Size.mebibytes(64)).output(Output.file(out)).build());
      assertThat(Fixtures.read(out, compression)).isEqualTo(urls);
    }
  }

  @Test
  void gzipAndZstdAreOneMember() throws Exception {
    String urls = Fixtures.urls(100_000, 100_000);
    for (String name : List.of("out.gz", "out.zstd")) {
      UrlOnce.run(
          reading("in", urls)
              .memory(Size.mebibytes(128))
              .threads(3)
              .output(Output.file(folder.resolve(name)))
              .build());
    }
    try (InputStream firstMember =
        new GzipCompressorInputStream(Files.newInputStream(folder.resolve("out.gz")))) {
      assertThat(new String(firstMember.readAllBytes(), UTF_8)).isEqualTo(urls);
    }
    byte[] zstd = Files.readAllBytes(folder.resolve("out.zstd"));
    assertThat(Zstd.findFrameCompressedSize(zstd)).isEqualTo(zstd.length);
    assertThat(Fixtures.read(folder.resolve("out.zstd"), Compression.ZSTD)).isEqualTo(urls);
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.lz4", "out.BR", "out.zip", "out.xlsx", "out.parquet", "out.tar.gz"})
  void aNameThatPromisesAnotherFormatIsRefused(String name) {
    assertThatThrownBy(
            () -> UrlOnce.run(reading("in", "a").output(Output.file(folder.resolve(name))).build()))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(name);
    assertThatThrownBy(() -> outputOf(reading("in", "a").duplicates(folder.resolve(name))))
        .isInstanceOf(UsageException.class);
  }

  /** The last moment is between the last look at the file and the rename. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatIsAddedToAFileWhileItIsReplacedStays(boolean atTheLastMoment) throws IOException {
    Path list = Files.writeString(folder.resolve("list"), "a\na\n");
    AtomicBoolean added = new AtomicBoolean();
    IORunnable add =
        () ->
            Files.writeString(
                list, added.getAndSet(true) ? "" : "late\n", StandardOpenOption.APPEND);
    Disk disk =
        new Disk() {
          @Override
          public void sync(FileChannel file) throws IOException {
            if (!atTheLastMoment) {
              add.run();
            }
          }

          @Override
          public void rename(Path from, Path to) throws IOException {
            add.run();
            super.rename(from, to);
          }
        };
    Job job = Job.builder().input(Input.file(list)).output(Output.file(list)).build();
    assertThatThrownBy(() -> Engine.run(job.settings(), disk, KeyHash::random))
        .hasMessageContainingAll("list: ", "during the run");
    assertThat(list).hasContent("a\na\nlate");
    assertThat(Fixtures.names(folder)).containsExactly("list");
  }

  @Test
  void theLibraryKeepsAStoreApartAndHoldsToItsRulesAndItsMemory() throws IOException {
    MemoryHistory history = new MemoryHistory(UrlRules.NORMALIZE, List.of());
    history.directory = folder.resolve("store");
    Map<String, JobBuilder> wrong =
        Map.of(
            "inside", reading("in", "a").seen(history).stats(folder.resolve("store/stats")),
            "read as input", Job.builder().input(Input.file(folder)).seen(history),
            "--ignore www",
                reading("in", "a").rules(UrlRules.BYTES.ignoring(Ignore.WWW)).seen(history),
            "'none'", reading("in", "a").seen(history).rules(UrlRules.BYTES),
            "256M", reading("in", "a").seen(history).processMemory(Size.mebibytes(128)));
    wrong.forEach(
        (hint, job) ->
            assertThatThrownBy(() -> outputOf(job))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(hint));
    assertThat(
            outputOf(reading("in", "HTTP://a\nhttp://a/").rules(UrlRules.NORMALIZE).seen(history)))
        .isEqualTo("HTTP://a\n");
  }

  @Test
  void whatAKilledRunLeftIsRemovedAndOtherHiddenFilesAreNot() throws IOException {
    Files.writeString(folder.resolve(".out.urlonce-0123456789abcdef"), "half");
    Files.createFile(
        Files.createDirectory(folder.resolve(".out.urlonce-fedcba9876543210")).resolve("lock"));
    Files.writeString(folder.resolve(".out.urlonce-notes"), "mine");
    UrlOnce.run(reading("in", "a").output(Output.file(folder.resolve("out"))).build());
    assertThat(Fixtures.names(folder)).containsExactly(".out.urlonce-notes", "out");
  }

  @Test
  void outputsThatWouldDestroySomethingAreRefused() throws IOException {
    Path in = Files.writeString(folder.resolve("in"), "a\na\n");
    Path out = folder.resolve("out");
    Supplier<JobBuilder> job = () -> Job.builder().input(Input.file(in)).output(Output.file(out));
    for (JobBuilder wrong :
        List.of(
            job.get().duplicates(in),
            job.get().stats(in),
            job.get().stats(folder.resolve("./out")),
            job.get().input(Input.file(in)).output(Output.directory(out)))) {
      assertThatThrownBy(() -> UrlOnce.run(wrong.build())).isInstanceOf(UsageException.class);
    }
    assertThatThrownBy(() -> UrlOnce.run(job.get().output(Output.directory(folder)).build()))
        .hasMessageContaining("not an empty directory");
    assertThatThrownBy(() -> UrlOnce.run(job.get().tempDirectory(out).build()))
        .hasMessageContainingAll(out.toString(), "-T");
    assertThatThrownBy(
            () ->
                UrlOnce.run(
                    job.get().output(Output.parts(out, new Size(1), Compression.NONE)).build()))
        .hasMessageContaining("--part-size");
    assertThat(Fixtures.names(folder)).containsExactly("in");
    assertThat(in).hasContent("a\na\n");
  }

  @Test
  void shardsKeepTheirPathsBelowTheCommonDirectory() throws IOException {
    for (String name : List.of("in/ab/0", "in/ac/0")) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), "same\n" + name);
    }
    UrlOnce.run(
        Job.builder()
            .input(Input.file(folder.resolve("in")))
            .output(Output.directory(Files.createDirectory(folder.resolve("out"))))
            .build());
    assertThat(folder.resolve("out/ab/0")).hasContent("same\nin/ab/0");
    assertThat(folder.resolve("out/ac/0")).hasContent("in/ac/0");
  }

  @Test
  void hostsSortByTheirLabelsFromTheRight() throws IOException {
    List<String> sorted =
        List.of(
            "http://example.com:81/z",
            "https://me@EXAMPLE.com/a",
            "www.example.com/x",
            "http://example-2.com/",
            "http://a.example.org/");
    String shuffled =
        Stream.of(4, 2, 0, 3, 1).map(i -> sorted.get(i) + "\n").collect(Collectors.joining());
    assertThat(outputOf(reading("in", shuffled).order(Order.HOST)).lines())
        .containsExactlyElementsOf(sorted);
  }

  @Test
  void settingsThatMakeNoSenseSayWhy() {
    Map<String, JobBuilder> wrong =
        Map.of(
            "--sort", reading("in", "").reverse(true),
            "--method sort", reading("in", "").fanIn(2),
            "--method bitmap", reading("in", "").bitmapBits(8),
            "first occurrences", reading("in", "").method(Method.BITMAP).count(true),
            "--print-key", reading("in.jsonl", "").count(true),
            "--format", reading("in", "").lenient(true),
            "128M", reading("in", "").processMemory(Size.mebibytes(127)));
    wrong.forEach(
        (hint, job) ->
            assertThatThrownBy(() -> outputOf(job))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(hint));
  }
}
