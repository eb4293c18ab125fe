package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;

/** Files of URLs as people really save them, and inputs that go wrong. */
@Timeout(60)
class InputTest {
  private static final String MARK = "\u00ef\u00bb\u00bf";

  @TempDir Path folder;

  @Test
  void lineEndsBlanksSpacesAndMarksHideNoDuplicate() throws IOException {
    assertThat(outputOf(reading("in", MARK + "a\r\n\n  a\t\nb\ra\r\r\n \n" + MARK + "b")))
        .isEqualTo("a\nb\n");
  }

  @Test
  void rawChangesNothingButTheFirstMark() throws IOException {
    assertThat(outputOf(reading("in", MARK + "a\r\n\na\n\n a\na").format(Format.RAW)))
        .isEqualTo("a\r\n\na\n a\n");
  }

  @Test
  void inputsAreNotGluedTogether() throws IOException {
    assertThat(outputOf(reading("one", "a").input(Fixtures.text("two", MARK + "b\na"))))
        .isEqualTo("a\nb\n");
  }

  @Test
  void textThatOnlyStartsLikeAnArchiveIsText() throws IOException {
    for (String line : List.of("x^a\n", "BZh9\n", "PK\n", "PAR1\n", "\u00ff\n")) {
      assertThat(outputOf(reading("in", line + line))).isEqualTo(line);
    }
  }

  @Test
  void utf16BecomesUtf8AndDamagedUtf16IsAnError() throws IOException {
    for (Charset charset : List.of(UTF_16LE, UTF_16BE)) {
      String text = new String("\uFEFF\u00e9\r\n\u00e9\r\nb".getBytes(charset), ISO_8859_1);
      assertThat(outputOf(reading("in", text))).isEqualTo("\u00c3\u00a9\nb\n");
      String pairs = "a" + "\uD83D\uDE00".repeat(20_000) + "\n";
      assertThat(
              outputOf(reading("in", new String(("\uFEFF" + pairs).getBytes(charset), ISO_8859_1))))
          .isEqualTo(new String(pairs.getBytes(UTF_8), ISO_8859_1));
      assertThatThrownBy(() -> outputOf(reading("in", text + "x")))
          .hasMessageContainingAll("in: ", "UTF-16");
    }
  }

  @ParameterizedTest
  @EnumSource(value = Compression.class, names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void everyMemberOfAnArchiveIsReadAndACutOneIsAnError(Compression compression) throws IOException {
    String first = new String(Fixtures.pack(compression, "a\n".getBytes(UTF_8)), ISO_8859_1);
    String both =
        first + new String(Fixtures.pack(compression, "b\na\n".getBytes(UTF_8)), ISO_8859_1);
    assertThat(outputOf(reading("in", both))).isEqualTo("a\nb\n");
    for (int length = 12; length < both.length(); length++) {
      String cut = both.substring(0, length);
      if (length != first.length()) {
        assertThatThrownBy(() -> outputOf(reading("cut", cut)))
            .as("%d bytes", length)
            .hasMessageStartingWith("cut: this " + compression + " file is cut short or damaged");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(
      value = Compression.class,
      names = {"GZIP", "BZIP2"})
  void zerosMayFollowAMemberButOtherBytesMayNot(Compression compression) throws IOException {
    String member = new String(Fixtures.pack(compression, "a\n".getBytes(UTF_8)), ISO_8859_1);
    assertThat(outputOf(reading("in", member + "\0".repeat(70_000)))).isEqualTo("a\n");
    assertThatThrownBy(() -> outputOf(reading("in", member + "\0x" + member.substring(1))))
        .hasMessageContaining("damaged");
  }

  @Test
  void aGzipHeaderMayHoldAnythingButItsChecksumMustBeRight() throws IOException {
    String member = new String(Fixtures.pack(Compression.GZIP, "a\n".getBytes(UTF_8)), ISO_8859_1);
    String fields =
        member.substring(0, 3) + "\u001c" + member.substring(4, 10) + "\6\0crawl!name\0comment\0";
    assertThat(outputOf(reading("in", fields + member.substring(10)))).isEqualTo("a\n");
    String damaged =
        new StringBuilder(member).replace(member.length() - 6, member.length() - 5, "?").toString();
    assertThatThrownBy(() -> outputOf(reading("in", member + damaged)))
        .hasMessageContaining("checksum");
  }

  @Test
  void filesThatAreDecodedAtOnceMakeWayForOneWithALargeWindow() throws IOException {
    for (int file = 0; file < 4; file++) {
      byte[] first =
          Fixtures.pack(Compression.ZSTD, Fixtures.urls(50_000, 30_000 + file).getBytes(UTF_8));
      Files.write(folder.resolve(file + ".zst"), first);
    }
    // An empty frame that asks for a window of 128 MiB, and one more line.
    Files.write(
        folder.resolve("1.zst"),
        HexFormat.of().parseHex("28b52ffd0088010000"),
        StandardOpenOption.APPEND);
    Files.write(
        folder.resolve("1.zst"),
        Fixtures.pack(Compression.ZSTD, "https://example.com/0\n".getBytes(UTF_8)),
        StandardOpenOption.APPEND);
    assertThat(outputOf(Job.builder().input(Input.file(folder)).method(Method.SIEVE).threads(4)))
        .isEqualTo(Fixtures.urls(30_003, 30_003));
  }

  @ParameterizedTest
  @ValueSource(strings = {"in.txt", "in.csv"})
  void theLimitOnARecordHoldsInAFileThatThreadsReadSideBySide(String name) throws IOException {
    String before = Fixtures.urls(300, 1);
    Supplier<JobBuilder> job =
        () ->
            Job.builder()
                .input(Input.file(folder.resolve(name)))
                .memory(Size.kibibytes(64))
                .threads(4);
    Files.writeString(
        folder.resolve(name), before + ("x".repeat(4096) + "\r\n").repeat(3) + before);
    assertThat(outputOf(job.get())).hasLineCount(2);
    for (int length : List.of(4097, 50_000)) {
      Files.writeString(folder.resolve(name), before + "x".repeat(length) + "\n" + before);
      assertThatThrownBy(() -> outputOf(job.get()))
          .hasMessageContainingAll("line 301: ", "longer than the limit of 4K");
    }
  }

  @Test
  void aBgzipFileNeedsItsEndMarker() throws IOException {
    UnaryOperator<byte[]> block =
        gzip ->
            new Bytes()
                .add(gzip, 0, 3)
                .add(4)
                .add(gzip, 4, 10)
                .add(new byte[] {6, 0, 'B', 'C', 2, 0, 0, 0})
                .add(gzip, 10, gzip.length)
                .toArray();
    String text =
        new String(block.apply(Fixtures.pack(Compression.GZIP, "a\n".getBytes(UTF_8))), ISO_8859_1);
    String end = new String(block.apply(Fixtures.pack(Compression.GZIP, new byte[0])), ISO_8859_1);
    assertThat(outputOf(reading("in", text + end + text + end))).isEqualTo("a\n");
    assertThatThrownBy(() -> outputOf(reading("in", text + end + text)))
        .hasMessageContainingAll("cut short", "bgzip");
  }

  @ParameterizedTest
  @EnumSource(names = {"NONE", "ZSTD"})
  void zstdMayStartWithItsDictionary(Compression ofDictionary) throws IOException {
    byte[] urls = Fixtures.urls(100, 100).getBytes(UTF_8);
    byte[] frame = Fixtures.pack(ofDictionary, urls);
    Bytes file = new Bytes().addInt(0x184D2A5D).addInt(frame.length).add(frame);
    try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
      zstd.loadDict(urls);
      file.add(zstd.compress(urls)).add(zstd.compress(urls));
    }
    assertThat(outputOf(reading("in", new String(file.toArray(), ISO_8859_1))))
        .isEqualTo(Fixtures.urls(100, 100));
  }

  @Test
  void anArchiveWithAHugeWindowNamesTheMemoryThatOpensIt() throws IOException {
    // An empty zstd frame that asks for a window of 128 MiB.
    String frame = new String(HexFormat.of().parseHex("28b52ffd0088010000"), ISO_8859_1);
    assertThatThrownBy(() -> outputOf(reading("in", frame).memory(Size.mebibytes(128))))
        .hasMessage("in: this zstd file has a window of 128M; the job needs --memory 897M");
    assertThat(outputOf(reading("in", frame).memory(Size.mebibytes(897)))).isEmpty();
  }

  @Test
  void filesThatHoldNoTextAreNamedForWhatTheyAre() {
    assertThatThrownBy(() -> outputOf(reading("urls.xlsx", "PK\3\4rest")))
        .hasMessageContainingAll("urls.xlsx", "zip");
    assertThatThrownBy(() -> outputOf(reading("in", "PAR1\u0015\0")))
        .hasMessageContaining("Parquet");
    assertThatThrownBy(
            () -> outputOf(Job.builder().input(Input.file(folder.resolve("missing.txt")))))
        .hasMessageEndingWith("missing.txt: no such file or directory");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r", ""})
  void aRecordMayBeASixteenthOfTheMemoryAndNoMore(String lineEnd) throws IOException {
    String longest = "x".repeat(4096);
    String before = Fixtures.urls(300, 1);
    assertThat(outputOf(reading("in", before + longest + lineEnd).memory(Size.kibibytes(64))))
        .endsWith("\n" + longest + "\n");
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", before + longest + "x" + lineEnd).memory(Size.kibibytes(64))))
        .hasMessage(
            "in: line 301: the line is longer than the limit of 4K, which is 1/16 of --memory");
  }

  @Test
  void aKeyForAStoreMayBeLessThanThat() {
    JobBuilder job =
        reading("in", "a\n" + "x".repeat(4097))
            .memory(Size.mebibytes(1))
            .seen(new MemoryHistory(UrlRules.BYTES, List.of()));
    assertThatThrownBy(() -> outputOf(job))
        .hasMessageStartingWith("in: line 2: the key is longer than the limit of 4K");
  }

  @Test
  void aDirectoryIsItsFilesInByteOrderLessHiddenOnes() throws IOException {
    for (String name :
        List.of("b", "a/z", "a.txt", "B", ".hidden", ".git/x", "_SUCCESS", "_kept")) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), name);
    }
    assertThat(outputOf(Job.builder().input(Input.file(folder))))
        .isEqualTo("B\n_kept\na.txt\na/z\nb\n");
  }

  @Test
  void whatMayBeAFolderIsNotPassedOverByAPatternForFiles() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "a");
    Files.createSymbolicLink(folder.resolve("nowhere"), Path.of("gone"));
    JobBuilder job = Job.builder().input(Input.file(folder)).glob("*.txt");
    assertThat(outputOf(job)).isEqualTo("a\n");
    for (String target : List.of("link", ".")) {
      Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of(target));
      assertThatThrownBy(() -> outputOf(job)).hasMessageStartingWith(link + ": ");
      Files.delete(link);
    }
  }

  @ParameterizedTest
  @EnumSource(
      value = Method.class,
      names = {"AUTO", "PARTITION", "SORT", "SIEVE"})
  void anInputThatChangesIsAnErrorAndOneThatGrowsIsCutWhereItStood(Method method)
      throws IOException {
    String urls = Fixtures.urls(20_000, 500);
    assertThat(outputWhileItBecomes(method, urls, urls + "more\n"))
        .isEqualTo(Fixtures.urls(500, 500));
    for (String changed :
        List.of(urls.replace('7', '8'), urls.substring(0, 100_000), "new\n" + urls)) {
      assertThatThrownBy(() -> outputWhileItBecomes(method, urls, changed))
          .hasMessageEndingWith("in: it changed while it was being read");
    }
  }

  /** A fault in a mapped page must be raised by the read that caused it, not in later code. */
  @Test
  void aFileThatIsCutAndWrittenAgainAllTheTimeCanStillBeRead() throws Exception {
    byte[] content = new byte[1 << 20];
    Path file = Files.write(folder.resolve("in"), content);
    FutureTask<Path> writer =
        new FutureTask<>(
            () -> {
              for (int round = 0; round < 500; round++) {
                Files.write(file, content);
              }
              return file;
            });
    new Thread(writer).start();
    long read = 0;
    try (DiskFile reader = DiskFile.open(new Disk(), file, "in", StandardOpenOption.READ)) {
      for (byte[] into = new byte[1 << 19]; !writer.isDone() || read == 0; ) {
        read += reader.read(0, into, 0, into.length);
      }
    }
    assertThat(writer.get()).hasSize(content.length);
  }

  @Test
  void aChangeBetweenTwoReadsIsFoundEvenIfTheFileKeepsItsTime() throws IOException {
    Path file = Files.writeString(folder.resolve("in"), Fixtures.urls(20_000, 500));
    FileTime time = Files.getLastModifiedTime(file);
    Listener changer =
        once(
            "comparing",
            () ->
                Files.setLastModifiedTime(
                    Files.writeString(file, Fixtures.urls(20_000, 500).replace('7', '8')), time));
    assertThatThrownBy(
            () ->
                outputOf(
                    Job.builder()
                        .input(Input.file(file))
                        .method(Method.PARTITION)
                        .listener(changer)))
        .hasMessageContaining("changed");
  }

  private String outputWhileItBecomes(Method method, String before, String after)
      throws IOException {
    Path file =
        Files.setLastModifiedTime(
            Files.writeString(folder.resolve("in"), before), FileTime.fromMillis(0));
    Listener changer =
        once(
            "reading",
            () ->
                Files.writeString(
                    file,
                    after,
                    after.startsWith(before)
                        ? StandardOpenOption.WRITE
                        : StandardOpenOption.TRUNCATE_EXISTING));
    return outputOf(
        Job.builder()
            .input(Input.file(file))
            .memory(Size.mebibytes(64))
            .method(method)
            .listener(changer));
  }

  private static Listener once(String wanted, IORunnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return new Listener() {
      @Override
      public void progress(String phase, long bytes, long total) {
        if (phase.equals(wanted) && !done.getAndSet(true)) {
          action.asRunnable().run();
        }
      }
    };
  }
}
