package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;

/** Hands the command over to {@code spark-submit}. */
final class SparkLauncher {
  private static final String JOB_CLASS = "org.urlonce.spark.SparkMain";
  private static final String SUBMIT =
      File.separatorChar == '/' ? "spark-submit" : "spark-submit.cmd";
  private static final Pattern MASTER =
      Pattern.compile(
          "local(\\[([1-9]\\d*|\\*)(, *\\d+)?])?|local-cluster\\[\\d+, *\\d+, *\\d+]|yarn|spark://[^\\s/,]+:\\d+(,[^\\s/,]+:\\d+)*|k8s://\\S+");

  private SparkLauncher() {}

  static void launch(String master, List<String> arguments)
      throws IOException, InterruptedException, Failures.Relayed {
    if (!MASTER.matcher(master).matches()) {
      throw new UsageException(
          "'"
              + master
              + "' is no Spark master; they look like local[2], spark://host:7077, yarn or k8s://host");
    }
    Path folder = Path.of(System.getProperty("urlonce.spark", "spark"));
    Path jar = folder.resolve("urlonce-spark.jar");
    ProcessBuilder submit =
        new ProcessBuilder("--master", master, "--class", JOB_CLASS, jar.toString());
    submit.command().addAll(arguments);
    Map<String, String> environment = submit.environment();
    // These suit a small process, and would slow Spark down.
    environment.keySet().removeAll(Set.of("MALLOC_ARENA_MAX", "MALLOC_MMAP_THRESHOLD_"));
    String ours =
        "-Dlog4j2.configurationFile=jar:"
            + jar.toUri()
            + "!/urlonce-log4j2.properties -Durlonce.terminals="
            + (Terminal.isAt("err") ? "err" : "");
    environment.merge("SPARK_SUBMIT_OPTS", ours, (users, unused) -> ours + " " + users);
    Optional<Path> installed = installed(environment);
    if (installed.isPresent()) {
      submit.command().add(0, installed.get().toString());
    } else {
      submit.command(withoutInstallation(folder.resolve("home"), submit));
    }
    Process spark = start(submit.inheritIO());
    try {
      if (spark.waitFor() != 0) {
        throw new Failures.Relayed(spark.exitValue());
      }
    } finally {
      spark.destroy();
    }
  }

  private static Optional<Path> installed(Map<String, String> environment) {
    String home = environment.getOrDefault("SPARK_HOME", "");
    if (!home.isEmpty()) {
      return Optional.of(Path.of(home, "bin", SUBMIT));
    }
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(environment.getOrDefault("PATH", ""))
        .map(folder -> Path.of(folder, SUBMIT))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /**
   * Does what the script spark-submit does, with the jars that a checkout has: asks Spark's
   * launcher for the JVM's command line, which it prints after a first line, with a NUL after each
   * word.
   */
  private static List<String> withoutInstallation(Path home, ProcessBuilder submit)
      throws IOException {
    if (!Files.isDirectory(home)) {
      throw new UrlOnceException("--spark needs spark-submit, on the PATH or in SPARK_HOME");
    }
    submit
        .environment()
        .putAll(Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    submit
        .command()
        .addAll(
            0,
            List.of(
                java,
                "-cp",
                home.resolve("jars") + File.separator + "*",
                "org.apache.spark.launcher.Main",
                "org.apache.spark.deploy.SparkSubmit"));
    try (InputStream printed =
        start(submit.redirectError(ProcessBuilder.Redirect.INHERIT)).getInputStream()) {
      String words = new String(printed.readAllBytes(), UTF_8);
      // This module is for Spark's machine learning, and makes the JVM print a warning.
      return Pattern.compile("\0")
          .splitAsStream(words.substring(words.indexOf('\n') + 1))
          .filter(word -> !word.equals("--add-modules=jdk.incubator.vector"))
          .toList();
    }
  }

  private static Process start(ProcessBuilder command) throws IOException {
    try {
      return command.start();
    } catch (IOException e) {
      throw UrlOnceException.about("--spark", e);
    }
  }
}
