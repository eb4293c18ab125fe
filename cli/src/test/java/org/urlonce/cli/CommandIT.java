package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the real command, and checks its behaviour in a shell, its exit statuses and signals. */
@Timeout(120)
class CommandIT {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void makeShell() {
    shell = new Shell(folder);
  }

  @Test
  void aGoodRunWritesRecordsAndNothingElse() throws Exception {
    assertThat(shell.output("printf 'b\\na\\nb' > seen; printf 'c\\na\\n' | urlonce - seen"))
        .isEqualTo("c\na\nb\n");
    assertThat(shell.output("echo a > '@é 网'; LC_ALL=C urlonce '@é 网' -o é; cat é"))
        .isEqualTo("a\n");
    assertThat(shell.output("echo old > log; echo a | urlonce -o /dev/stdout >> log; cat log"))
        .isEqualTo("old\na\n");
    assertThat(shell.output("urlonce --help").lines())
        .allMatch(line -> line.length() <= 80)
        .contains("Reading:", "Writing:")
        .element(3)
        .asString()
        .contains("Examples");

    assertThat(shell.output("echo a | urlonce --memory=128M -qc")).isEqualTo("1\ta\n");
    assertThat(shell.output("(urlonce --stats /dev/stderr; echo end) > log 2>&1; cat log"))
        .matches("\\{\"records.*}\nend\n");
    assertThat(shell.output("urlonce --version")).matches("urlonce \\d\\S+\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      1|urlonce $'no\\e[2J\\nfile'|no\\x1b[2J\\x0afile: no such file
      1|echo a > in; urlonce in > /dev/full|standard output: No space
      1|urlonce -T nowhere|nowhere: no such directory; choose another with -T
      1|urlonce -o nowhere/out|nowhere/out: no such file
      1|urlonce seen info nowhere|no store
      1|urlonce <&-|standard input: Bad file
      2|urlonce -D in > in|standard output too
      2|echo a > in; urlonce --stats in < in|standard input too
      2|urlonce . --seen store|read as input
      2|urlonce --seen store -o store/out|inside
      2|urlonce -o out/|--output-dir
      2|urlonce -T ''|empty
      2|urlonce -m 1000|--memory
      2|urlonce -m 1M|128M
      2|urlonce --ignore colour|trailing-slash
      2|urlonce --bogus|--help
          2|urlonce --normalise|did you mean --normalize?
          2|urlonce --sort-yb=count|did you mean --sort-by?
          2|urlonce explian x|did you mean explain?
          2|urlonce seen exprot s|did you mean export?
          2|urlonce -o $'caf\\351'|not UTF-8
          2|urlonce --escape ,|--escape
      2|urlonce --part-size 1M|--output-dir
      2|urlonce --output-dir out|--part-size
      2|urlonce --dry-run|--seen
      2|urlonce --exclude -|only once
      2|urlonce new --exclude old/a old/b|old/b would be an input
      2|urlonce new --only-hosts a --only-hosts b c|c would be an input
      2|urlonce --intersect old/a old/b new|old/b would be an input
      1|urlonce --exclude old/a old/b old/c|no such file
      1|urlonce --exclude a b new/c|no such file
      1|urlonce new --exclude old/a more|no such file
      2|urlonce https://example.com/|is a URL
      2|urlonce s3://bucket/x|s3://bucket/x: this is no file on this machine; run the job with --spark
      2|urlonce in --output-dir gs://bucket/x|gs://bucket/x
      2|mkdir in; touch in/B in/a in/c; urlonce --exclude in/* < <(echo)|in/a would be an input
      2|mkdir in; touch in/B in/a in/c; urlonce --exclude in/a in/B in/c < <(echo)|in/B would be an input
      1|mkdir in; touch in/a in/b; urlonce --exclude in/a in/b in/c < <(echo)|no such file
      2|urlonce survey https://example.com/|is a URL
      2|mkdir in; echo a > in/README; echo '{}' > in/x.jsonl; urlonce -k url in|in/README: --key
      2|urlonce --seen s -m 128M|256M
      2|urlonce in --spark nonsense --output-dir out|nonsense
      2|urlonce generate --size 1M --repeats 30|0 to 1
      """)
  void aMistakeIsOneLineThatNamesIt(int status, String script, String hint) throws Exception {
    Shell.Result result = shell.run(script);
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.err()).startsWith("urlonce: ").contains(hint).hasLineCount(1);
    assertThat(folder.toFile().list()).isSubsetOf("in");
  }

  @Test
  void settingsForOtherJavaProgramsChangeNothing() throws Exception {
    assertThat(
            shell.output(
                "echo a | JAVA_TOOL_OPTIONS=-XX:+UseG1GC _JAVA_OPTIONS=-Xmx8m JDK_JAVA_OPTIONS=-bogus urlonce --seen s"))
        .isEqualTo("a\n");
  }

  @Test
  void explainReadsStandardInputAndParametersAreAList() throws Exception {
    assertThat(
            shell.output(
                "printf 'http://a/?x=1\\r\\nhttp://a/?y=2' | urlonce explain --ignore-param x,y"))
        .endsWith("merge [1, 2]: http://a/\n");
  }

  /**
   * One file has an access control list (ACL) of its own. The other has none, but lies in a folder
   * with a default ACL for new files.
   */
  @Test
  void aReplacedFileKeepsItsAccessControlList() throws Exception {
    assumeTrue(
        shell
                .run(
                    "echo a > own; echo a > none; chmod 640 none; setfacl -m g::-,u:12345:rw own; setfacl -d -m u:777:rw .")
                .status()
            == 0,
        "no setfacl here");
    String before = shell.output("getfacl own none");
    assertThat(shell.output("urlonce own -o own; urlonce none -o none; getfacl own none"))
        .isEqualTo(before);
  }

  @Test
  void whereTheListCannotBeCopiedTheGroupGetsNoMoreThanOthers() throws Exception {
    assumeTrue(System.getProperty("os.name").equals("Linux"));
    assertThat(
            shell.output(
                "mkdir bin; ln -s /bin/false bin/cp; echo a > in; chmod 664 in; PATH=$PWD/bin:$PATH urlonce in -o in; stat -c %a in"))
        .isEqualTo("644\n");
  }

  @Test
  void aClosedPipeEndsTheRunQuietly() throws Exception {
    assertThat(shell.run("seq 1000000 > in; urlonce in | head -1"))
        .isEqualTo(new Shell.Result(141, "1\n", ""));
  }

  @ParameterizedTest
  @CsvSource({"INT, 130", "TERM, 143", "KILL, 137"})
  void aSignalLeavesTheOldOutputAndTheNextRunNothingElse(String signal, int status)
      throws Exception {
    shell.output("mkdir out tmp; echo old > out/list");
    Process run = shell.start("-m", "128M", "-T", "tmp", "-o", "out/list");
    for (int line = 0; line < 3_000_000; line++) {
      run.getOutputStream().write((line + "\n").getBytes(UTF_8));
    }
    // A JVM that was started with SIGINT ignored, as in a background job, goes on ignoring it.
    assumeTrue(
        !signal.equals("INT") || !shell.run("trap").out().contains("INT"),
        "SIGINT is ignored here");
    shell.output("kill -" + signal + " " + run.pid());
    assertThat(run.waitFor()).isEqualTo(status);
    assertThat(folder.resolve("err")).isEmptyFile();
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
    assertThat(folder.resolve("out/list")).hasContent("old");
    assertThat(folder.resolve("out").toFile().list()).hasSize(signal.equals("KILL") ? 2 : 1);
    assertThat(shell.output("echo new | urlonce -o out/list; ls -A out")).isEqualTo("list\n");
  }

  @Test
  void aGeneratedFileHasFixedBytesAndTheDistinctCountThatItReports() throws Exception {
    Shell.Result made =
        shell.run("urlonce generate --size 3M --repeats 0.5 --skewed --seed 7 -o in; cksum < in");
    assertThat(made.out()).startsWith("1499748330 ");
    assertThat(made.err())
        .endsWith(
            " distinct=" + new HashSet<>(Files.readAllLines(folder.resolve("in"))).size() + "\n");
  }

  @Test
  void compareReportsEveryMethodAndKeepsAFilesNameText() throws Exception {
    String table =
        shell.output(
            "seq 200000 > '<a>&b'; urlonce compare '<a>&b' -m 128M --json r.json --chart r.svg");
    assertThat(table.lines().skip(1))
        .hasSize(7)
        .allMatch(row -> row.startsWith("bitmap") != row.endsWith(" 0") || row.contains("ranged"));
    assertThat(folder.resolve("r.json"))
        .content()
        .contains("\"method\": \"sort, two-way\"", "\"kept\": 200000");
    var chart =
        javax.xml.parsers.DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("r.svg").toFile());
    assertThat(chart.getElementsByTagName("title").item(0).getTextContent()).startsWith("<a>&b");
  }

  @Test
  void theBitmapAlwaysSaysWhatItLost() throws Exception {
    assertThat(
            shell.run("seq 100000 | urlonce -q --method bitmap --bitmap-bits 20 > /dev/null").err())
        .matches("urlonce: .* estimated 4\\d{3} distinct.*\n");
  }
}
