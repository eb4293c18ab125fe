package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A zip archive is read like a directory. */
class ZipTest {
  @TempDir Path folder;

  @Test
  void itsMembersAreReadInTheOrderOfTheirNamesAsADirectoryIs() throws IOException {
    String packed =
        new String(Fixtures.pack(Compression.GZIP, "c\na\n".getBytes(UTF_8)), ISO_8859_1);
    Input archive =
        zip(
            "export",
            "z/2.txt.gz",
            packed,
            "1.txt",
            "a\nb",
            "empty/",
            "",
            ".hidden",
            "x\n",
            "__MACOSX/1.txt",
            "y\n");
    for (Method method : List.of(Method.AUTO, Method.SIEVE, Method.PARTITION)) {
      assertThat(outputOf(Job.builder().input(archive).method(method))).isEqualTo("a\nb\nc\n");
    }
    assertThat(outputOf(Job.builder().input(archive).glob("2*"))).isEqualTo("c\na\n");
    assertThat(outputOf(Fixtures.reading("in", "c\nd\n").exclude(archive))).isEqualTo("d\n");
  }

  @Test
  void inADirectoryAPatternPicksTheArchiveAsAWhole() throws IOException {
    zip("backup.zip", "old.txt", "old\n");
    Files.writeString(folder.resolve("new.txt"), "new\n");
    assertThat(outputOf(Job.builder().input(Input.file(folder)))).isEqualTo("old\nnew\n");
    assertThat(outputOf(Job.builder().input(Input.file(folder)).glob("*.txt"))).isEqualTo("new\n");
    assertThat(outputOf(Job.builder().input(Input.file(folder)).glob("*.zip"))).isEqualTo("old\n");
  }

  @Test
  void aWaczFileGivesItsWarcFilesAndAWorkbookMayBeAMember() throws IOException {
    assertThat(
            outputOf(
                Job.builder()
                    .input(
                        zip(
                            "a.wacz",
                            "datapackage.json",
                            "{}",
                            "pages/pages.jsonl",
                            "{}\n",
                            "archive/data.warc",
                            ArchiveTest.warc("https://a/\n")))))
        .isEqualTo("https://a/\n");
    String book =
        new String(Workbooks.zip(new Workbooks().sheet("url", "https://b/").files()), ISO_8859_1);
    assertThat(
            outputOf(
                Job.builder()
                    .input(zip("b.zip", "book.xlsx", book, "notes.md", "See https://c/."))
                    .extract(true)))
        .isEqualTo("https://b/\nhttps://c/\n");
  }

  @Test
  void noNameLeadsOutOfTheOutput() throws IOException {
    Input archive =
        zip("a.zip", "../../up", "a\n", "/root", "b\n", "x\\..\\..\\back", "c\n", "C:drive", "d\n");
    Path out = Files.createDirectories(folder.resolve("deep/er")).resolve("out");
    UrlOnce.run(Job.builder().input(archive).output(Output.directory(out)).build());
    try (Stream<Path> files = Files.walk(folder.resolve("deep"))) {
      assertThat(files.filter(Files::isRegularFile).map(file -> out.relativize(file).toString()))
          .containsExactlyInAnyOrder("__/__/up", "root", "x/__/__/back", "C_drive");
    }
  }

  @Test
  void theArchiveIsNeverReplaced() throws IOException {
    Input archive = zip("export", "a", "a\n");
    assertThatThrownBy(
            () ->
                UrlOnce.run(
                    Job.builder()
                        .input(archive)
                        .output(Output.file(folder.resolve("export")))
                        .build()))
        .hasMessageContaining("would replace an input");
  }

  @Test
  void oneThatIsCutDamagedEncryptedOrTooLargeIsRefusedByName() throws IOException {
    byte[] whole = Workbooks.zip("a.txt", Fixtures.urls(500, 500));
    int directory = new String(whole, ISO_8859_1).lastIndexOf("PK\1\2");
    Map<String, UnaryOperator<byte[]>> faults =
        Map.of(
            "cut short", bytes -> Arrays.copyOf(bytes, bytes.length - 30),
            "damaged", bytes -> flip(bytes, directory + 16),
            "zip archive is cut", bytes -> flip(bytes, directory + 25),
            "encrypted", bytes -> flip(bytes, directory + 8));
    for (Map.Entry<String, UnaryOperator<byte[]>> fault : faults.entrySet()) {
      Path file = Files.write(folder.resolve("bad.zip"), fault.getValue().apply(whole.clone()));
      assertThatThrownBy(() -> outputOf(Job.builder().input(Input.file(file))))
          .hasMessageContainingAll("bad.zip", fault.getKey());
    }
    Input many =
        zip(
            "many.zip",
            IntStream.range(0, 8000)
                .mapToObj(i -> i % 2 == 0 ? "name".repeat(50) + i : "")
                .toArray(String[]::new));
    assertThatThrownBy(() -> outputOf(Job.builder().input(many).memory(Size.mebibytes(8))))
        .hasMessageContainingAll("many.zip", "--memory");
  }

  @Test
  void aMemberAFolderOrASheetInItCanBeNamed() throws IOException {
    String book =
        new String(
            Workbooks.zip(
                new Workbooks().sheet("url", "https://x/").sheet("url", "https://d/").files()),
            ISO_8859_1);
    zip(
        "a.zip",
        ".a",
        "https://a/\n",
        "in/b.txt",
        "https://b/\n",
        "in/c.txt",
        "https://c/\n",
        "book.xlsx",
        book);
    assertThat(outputOf(Job.builder().input(named("a.zip/.a")).input(named("a.zip/in"))))
        .isEqualTo("https://a/\nhttps://b/\nhttps://c/\n");
    assertThat(
            outputOf(Job.builder().input(named("a.zip/in")).excludeHosts(named("a.zip/in/b.txt"))))
        .isEqualTo("https://c/\n");
    assertThat(outputOf(Job.builder().input(named("a.zip/book.xlsx/s2"))))
        .isEqualTo("url\nhttps://d/\n");
    assertThatThrownBy(() -> outputOf(Job.builder().input(named("a.zip/in/d.txt"))))
        .hasMessageContainingAll("no such member", "in/b.txt");
    assertThatThrownBy(() -> outputOf(Job.builder().input(named("a.zip/in/b.txt/x"))))
        .hasMessageContaining("no such file");
    zip("export", "a", "a\n");
    assertThatThrownBy(
            () ->
                UrlOnce.run(
                    Job.builder()
                        .input(named("export/a"))
                        .output(Output.file(folder.resolve("export")))
                        .build()))
        .hasMessageContaining("would replace an input");
  }

  @Test
  void aNameIsUtf8IfItCanBeAndElseCp437() throws IOException {
    String bytes = new String(Workbooks.zip("XX.txt", "a\n", "Y.txt", "b\n"), ISO_8859_1);
    Files.writeString(
        folder.resolve("a.zip"),
        bytes.replace("XX.txt", "\u00c3\u00a9.txt").replace("Y.txt", "\u0081.txt"),
        ISO_8859_1);
    assertThatThrownBy(() -> outputOf(Job.builder().input(named("a.zip/none"))))
        .hasMessageEndingWith("\u00e9.txt, \u00fc.txt");
  }

  @Test
  void aMemberWithTheNameOfAFolderGetsNoOutput() throws IOException {
    Job job =
        Job.builder()
            .input(zip("a.zip", "a", "1\n", "a-", "2\n", "a/b", "3\n"))
            .output(Output.directory(folder.resolve("out")))
            .build();
    assertThatThrownBy(() -> UrlOnce.run(job))
        .hasMessageContaining("a.zip/a is both a file and a folder");
  }

  @Test
  void noPartOfASplitArchiveIsReadAsText() throws IOException {
    String urls = Fixtures.urls(500, 500);
    for (Map.Entry<String, String> part :
        Map.of(
                "a.zip",
                urls + "PK\5\6\2\0\2\0" + "\0".repeat(14),
                "first",
                "PK\7\10PK\3\4" + urls,
                "a.z02",
                urls,
                "a.zip.002",
                urls)
            .entrySet()) {
      Path file = Files.writeString(folder.resolve(part.getKey()), part.getValue());
      assertThatThrownBy(() -> outputOf(Job.builder().input(Input.file(file))))
          .hasMessageContainingAll(part.getKey(), "split zip");
    }
  }

  @Test
  void norIsAFileOfOnlyZeros() throws IOException {
    for (int length : List.of(1, 5000, 3 << 20)) {
      assertThatThrownBy(
              () ->
                  outputOf(
                      Fixtures.reading("a.gz", "\0".repeat(length)).memory(Size.mebibytes(32))))
          .hasMessageContaining("nothing but zeros");
    }
    assertThat(outputOf(Fixtures.reading("log", "\0".repeat(5000) + "a\nb\n"))).endsWith("a\nb\n");
  }

  private Input named(String name) {
    return Input.file(folder.resolve(name));
  }

  private static byte[] flip(byte[] bytes, int at) {
    bytes[at] ^= 1;
    return bytes;
  }

  private Input zip(String name, String... members) throws IOException {
    return Input.file(Files.write(folder.resolve(name), Workbooks.zip(members)));
  }
}
