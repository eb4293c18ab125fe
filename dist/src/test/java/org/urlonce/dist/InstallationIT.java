package org.urlonce.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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
   * output.
   */
  @TestFactory
  Stream<DynamicTest> theShellExamplesPrintWhatTheManualShows() throws IOException {
    return blocks("console")
        .map(
            block ->
                DynamicTest.dynamicTest(
                    block.lines().findFirst().orElseThrow(),
                    () -> {
                      assumeTrue(
                          !block.contains("python3")
                              || run(root, "command -v python3 || true").contains("python3"),
                          "no Python here");
                      Map<Boolean, List<String>> lines =
                          block
                              .lines()
                              .collect(Collectors.partitioningBy(line -> line.startsWith("$ ")));
                      String script =
                          lines.get(true).stream()
                              .map(line -> line.substring(2))
                              .collect(Collectors.joining("\n"));
                      assertThat(run(withExamples(), script).lines())
                          .as(script)
                          .containsExactlyElementsOf(lines.get(false));
                    }));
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
    StringBuilder manual = new StringBuilder(Files.readString(Path.of("../README.md")));
    for (File page :
        home.resolve("docs").toFile().listFiles((folder, name) -> name.endsWith(".md"))) {
      manual.append(Files.readString(page.toPath()));
    }
    List<String> blocks =
        Pattern.compile("(?s)```" + language + "\n(.*?)```")
            .matcher(manual)
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(blocks).isNotEmpty();
    return blocks.stream();
  }

  private static Path withExamples() throws IOException {
    Path folder = Files.createTempDirectory(root, "example");
    FileUtils.copyDirectoryToDirectory(home.resolve("examples").toFile(), folder.toFile());
    return folder;
  }

  private static String run(Path folder, String script) throws IOException, InterruptedException {
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-ec", script)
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
