package org.urlonce.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.urlonce.Ignore;
import org.urlonce.UrlNormalizer;
import org.urlonce.UrlRules;
import org.urlonce.cli.Main;

/** Unpacks the archive outside the checkout, and runs the manual's examples with it. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class InstallationIT {
  private static final String NAME = "urlonce-" + System.getProperty("urlonce.version");

  @TempDir static Path root;
  private static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    Path folder = Files.createDirectory(root.resolve("a folder"));
    home = folder.resolve(NAME);
    run(folder, "tar xzf '" + Path.of("target", NAME + ".tar.gz").toAbsolutePath() + "'");
    Files.createSymbolicLink(
        Files.createDirectory(root.resolve("bin")).resolve("urlonce"), home.resolve("bin/urlonce"));
  }

  @Test
  void bothArchivesHoldAllThatIsPromised() throws IOException {
    try (java.util.zip.ZipFile zip = new java.util.zip.ZipFile("target/" + NAME + ".zip")) {
      for (String file :
          List.of(
              "bin/urlonce",
              "bin/urlonce.cmd",
              "lib/spark/urlonce-spark.jar",
              "share/man/man1/urlonce.1",
              "share/bash-completion/completions/urlonce",
              "LICENSE")) {
        assertThat(home.resolve(file)).isNotEmptyFile();
        assertThat(zip.getEntry(NAME + "/" + file)).as(file).isNotNull();
      }
    }
    assertThat(home.resolve("share/man/man1/urlonce.1"))
        .content()
        .contains("\\-\\-part\\-size SIZE", "urlonce seen expire");
  }

  /** Where it offers nothing and leaves the default on, bash offers files. */
  @ParameterizedTest
  @CsvSource({
    "--format c, csv cdx cdxj",
    "--method s, sort sieve",
    "--keep = l, last",
    "'--ignore www,tra', 'www,tracking www,trailing-slash'",
    "--list-, --list-key --list-format",
    "seen ex, export expire",
    "seen expire s --o, --older-than",
    "ex, explain examples",
    "--exclude ex, ''",
    "--sort ex, ''"
  })
  void completionOffersEachOptionsOwnValues(String typed, String offers) throws Exception {
    String script =
        ". '"
            + home
            + "/share/bash-completion/completions/urlonce'; set +e; COMP_WORDS=(urlonce "
            + typed
            + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _urlonce; echo ${COMPREPLY[*]}; complete -p urlonce";
    assertThat(run(withExamples(), script).lines())
        .containsExactly(offers, "complete -o default -F _urlonce urlonce");
  }

  @Test
  void everyLibraryHasItsNotice() throws IOException {
    String[] jars =
        home.resolve("lib")
            .toFile()
            .list((folder, name) -> name.endsWith(".jar") && !name.startsWith("urlonce"));
    assertThat(home.resolve("THIRD-PARTY-NOTICES.md"))
        .content()
        .contains(Arrays.stream(jars).map(jar -> jar.replaceFirst("-\\d.*", "")).toList());
  }

  @Test
  void everyLicenceThatTheNoticesNameIsThereInFull() throws IOException {
    List<String> named =
        Pattern.compile("\\((licenses/[^)]+)\\)")
            .matcher(Files.readString(home.resolve("THIRD-PARTY-NOTICES.md")))
            .results()
            .map(link -> link.group(1))
            .toList();
    assertThat(named)
        .hasSizeGreaterThan(10)
        .allMatch(name -> home.resolve(name).toFile().length() > 500);
  }

  @Test
  void eachRuleMergesAndKeepsApartWhatTheManualSays() throws IOException {
    Matcher row =
        Pattern.compile("(?m)^\\| `(\\S+)` \\| `(\\S+)` `(\\S+)` \\| `(\\S+)` `(\\S+)` \\|")
            .matcher(Files.readString(home.resolve("docs/url-rules.md")));
    int rows = 0;
    for (; row.find(); rows++) {
      String rule = row.group(1);
      UrlNormalizer keys =
          new UrlNormalizer(
              rule.equals("--normalize")
                  ? UrlRules.NORMALIZE
                  : rule.contains("=")
                      ? UrlRules.BYTES.ignoringParam(rule.replaceFirst(".*=", ""))
                      : UrlRules.BYTES.ignoring(Ignore.parse(rule)));
      assertThat(keys.key(row.group(2))).as(rule).isEqualTo(keys.key(row.group(3)));
      assertThat(keys.key(row.group(4))).as(rule).isNotEqualTo(keys.key(row.group(5)));
    }
    assertThat(rows).isEqualTo(Ignore.values().length + 2);
  }

  @Test
  void everyOptionIsInTheManual() throws IOException {
    List<String> names =
        Main.all().getCommandSpec().options().stream().map(option -> option.longestName()).toList();
    assertThat(home.resolve("docs/options.md")).content().contains(names);
    assertThat(home.resolve("docs/url-rules.md")).content().contains(UrlRules.TRACKING);
  }

  /**
   * In a "console" block, lines that start with a dollar are commands, and the rest is their
   * output. A page's blocks run one after another in one folder, as a reader would type them.
   */
  @TestFactory
  Stream<DynamicTest> theShellExamplesPrintWhatTheManualShows() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages()) {
      Path folder = withExamples();
      for (String block : blocks("console", page)) {
        tests.add(
            DynamicTest.dynamicTest(
                block.lines().findFirst().orElseThrow(), () -> check(block, folder)));
      }
    }
    assertThat(tests).hasSizeGreaterThan(20);
    return tests.stream();
  }

  private static void check(String block, Path folder) throws Exception {
    assumeTrue(!block.contains("redis-cli") || has("redis-cli"), "no redis-cli here");
    Map<Boolean, List<String>> lines =
        block.lines().collect(Collectors.partitioningBy(line -> line.startsWith("$ ")));
    String script =
        lines.get(true).stream().map(line -> line.substring(2)).collect(Collectors.joining("\n"));
    assertThat(run(folder, script).lines()).as(script).containsExactlyElementsOf(lines.get(false));
  }

  /** An "sh" block needs a cluster or minutes, so its commands are only parsed. */
  @Test
  void theOtherCommandsHaveRealOptions() throws IOException {
    List<String> commands =
        blocks("sh")
            .flatMap(block -> block.replace("\\\n", "").lines())
            .map(line -> line.replaceFirst(".*urlonce-spark.jar", "urlonce --spark yarn"))
            .filter(line -> line.startsWith("urlonce "))
            .toList();
    assertThat(commands).hasSizeGreaterThan(3);
    for (String command : commands) {
      String[] words =
          command.replaceAll("'|^urlonce | *#.*", "").replace("hdfs://", "").split(" +");
      assertThat(Main.all().parseArgs(words).errors()).as(command).isEmpty();
    }
  }

  /** The system's folders are moved into the test's own. */
  @Test
  void theServersUnitAndItsCronJobsRun() throws Exception {
    String start =
        blocks("ini")
            .collect(Collectors.joining())
            .replaceFirst("(?s).*ExecStart=([^\n]*).*", "$1");
    String nightly =
        blocks("crontab")
            .collect(Collectors.joining())
            .replaceAll("(?m)^(\\S+ ){6}", "")
            .replace("\\%", "%");
    String script =
        """
        mkdir -p var/lib/urlonce var/backups/urlonce run/urlonce
        %s 2> server.log &
        until [ -S run/urlonce/seen.sock ]; do kill -0 $!; sleep 0.1; done
        printf 'https://example.com/old\\t2020-01-01T00:00:00Z\\n' | urlonce seen import var/lib/urlonce/store
        echo 'https://example.com/new#top' | urlonce --seen var/lib/urlonce/store > /dev/null
        %s
        kill $!; wait $!
        urlonce seen export var/backups/urlonce/*
        """
            .formatted(start, nightly)
            .replace("/opt/urlonce/bin/", "")
            .replaceAll(" /(var|run)/", " $1/");
    assertThat(run(withExamples(), script).lines()).containsExactly("https://example.com/new");
  }

  @Test
  void everyLinkLeadsToAFileOrAHeading() throws IOException {
    int links = 0;
    for (Path page : pages()) {
      Matcher link =
          Pattern.compile("]\\((?!https:)([^)#]*)#?([^)]*)\\)").matcher(Files.readString(page));
      for (; link.find(); links++) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).exists();
        if (!link.group(2).isEmpty()) {
          assertThat(Files.readAllLines(target).stream().filter(line -> line.startsWith("#")))
              .map(
                  heading ->
                      heading
                          .toLowerCase(Locale.ROOT)
                          .replaceAll("^#+ |[^\\w -]", "")
                          .replace(' ', '-'))
              .as("the headings of %s, for %s", target, page)
              .contains(link.group(2));
        }
      }
    }
    assertThat(links).isGreaterThan(50);
  }

  /** Each is built as a module of its own against the jars, so it can use only what they export. */
  @TestFactory
  Stream<DynamicTest> theJavaExamplesCompileAndRun() throws IOException {
    return blocks("java")
        .map(
            block -> {
              String name = block.replaceFirst("(?s).*?public class (\\w+).*", "$1");
              return DynamicTest.dynamicTest(
                  name,
                  () -> {
                    Path project = withExamples();
                    Files.writeString(
                        project.resolve(name + ".java"), "package example;\n" + block);
                    Files.writeString(
                        project.resolve("module-info.java"),
                        "module example { requires org.urlonce.store; }");
                    String modules =
                        "--module-path \"classes:$(ls '"
                            + home
                            + "'/lib/*.jar | grep -v /urlonce.jar | tr '\\n' :)\"";
                    String output =
                        run(
                            project,
                            "javac -d classes "
                                + modules
                                + " *.java\njava --enable-native-access=rocksdbjni,com.github.luben.zstd_jni "
                                + modules
                                + " -m example/example."
                                + name);
                    assertThat(output.lines())
                        .containsExactlyElementsOf(
                            Pattern.compile("// prints (.*)")
                                .matcher(block)
                                .results()
                                .map(match -> match.group(1))
                                .toList());
                  });
            });
  }

  @Test
  void aProgramMayHaveTheRealJolAndAnotherHttpClient() throws Exception {
    Path project = withExamples();
    Files.writeString(
        project.resolve("Sites.java"),
        """
        package example;
        import java.nio.file.Path;
        import org.urlonce.*;
        public class Sites {
          public static void main(String[] arguments) throws Exception {
            UrlOnce.run(Job.builder().input(Input.file(Path.of("examples/urls.txt"))).match("(?i)news")
                .by(By.DOMAIN).printKey(true).output(Output.stream("out", System.out)).build());
            System.out.println(org.openjdk.jol.info.ClassLayout.parseClass(Long.class).instanceSize() > 0);
          }
        }
        """);
    String script =
        """
        jars=classes:$(ls '%s'/*.jar '%s'/lib/*.jar | grep -v /urlonce.jar | tr '\\n' :)
        javac -d classes -cp "$jars" Sites.java; java -cp "$jars" example.Sites | grep -v '^#'
        echo 'module example { requires org.urlonce; requires jol.core; }' > module-info.java
        javac -d classes -p "$jars" *.java; java -p "$jars" -m example/example.Sites | grep -v '^#'
        """
            .formatted(Path.of("target/other-libraries").toAbsolutePath(), home);
    assertThat(run(project, script).lines().filter(line -> !line.startsWith("WARNING")))
        .containsExactly("example.org", "true", "example.org", "true");
  }

  private static Stream<String> blocks(String language) throws IOException {
    List<String> blocks = new ArrayList<>();
    for (Path page : pages()) {
      blocks.addAll(blocks(language, page));
    }
    assertThat(blocks).isNotEmpty();
    return blocks.stream();
  }

  private static List<String> blocks(String language, Path page) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(page))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(
              Stream.of(Path.of("../README.md")),
              docs.filter(page -> page.toString().endsWith(".md")))
          .toList();
    }
  }

  private static boolean has(String command) throws IOException, InterruptedException {
    return !run(root, "command -v " + command + " || true").isEmpty();
  }

  private static Path withExamples() throws IOException {
    Path folder = Files.createTempDirectory(root, "example");
    FileUtils.copyDirectoryToDirectory(home.resolve("examples").toFile(), folder.toFile());
    return folder;
  }

  private static String run(Path folder, String script) throws IOException, InterruptedException {
    ProcessBuilder shell =
        new ProcessBuilder(
                "bash", "-ec", "trap 'kill $(jobs -p) 2> /dev/null || true' EXIT\n" + script)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    shell
        .environment()
        .merge(
            "PATH",
            root + "/bin:" + System.getProperty("java.home") + "/bin",
            (old, ours) -> ours + ":" + old);
    Process process = shell.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
