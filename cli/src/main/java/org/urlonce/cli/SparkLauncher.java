package org.urlonce.cli;

import java.io.File;
import java.io.IOException;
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
    Path home = Path.of(System.getProperty("urlonce.spark", "spark"));
    ProcessBuilder submit = new ProcessBuilder().inheritIO();
    submit.command().addAll(submitter(home.resolve("home"), submit.environment()));
    submit
        .command()
        .addAll(
            List.of(
                "--master",
                master,
                "--class",
                JOB_CLASS,
                "--driver-java-options",
                "-Durlonce.terminals=" + (Terminal.isAt("err") ? "err" : "")));
    submit.command().add(home.resolve("urlonce-spark.jar").toString());
    submit.command().addAll(arguments);
    // These suit a small process, and would slow Spark down.
    submit.environment().keySet().removeAll(Set.of("MALLOC_ARENA_MAX", "MALLOC_MMAP_THRESHOLD_"));
    Process spark = submit.start();
    try {
      if (spark.waitFor() != 0) {
        throw new Failures.Relayed(spark.exitValue());
      }
    } finally {
      spark.destroy();
    }
  }

  /** An installed spark-submit, or else what it would do with the jars that a checkout has. */
  private static List<String> submitter(Path checkoutHome, Map<String, String> environment)
      throws IOException {
    String home = environment.getOrDefault("SPARK_HOME", "");
    if (!home.isEmpty()) {
      return List.of(Path.of(home, "bin", "spark-submit").toString());
    }
    Optional<Path> onPath =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(environment.getOrDefault("PATH", ""))
            .map(folder -> Path.of(folder, "spark-submit"))
            .filter(Files::isExecutable)
            .findFirst();
    if (onPath.isPresent()) {
      return List.of(onPath.get().toString());
    } else if (!Files.isDirectory(checkoutHome)) {
      throw new UrlOnceException("--spark needs spark-submit, on the PATH or in SPARK_HOME");
    }
    environment.put("SPARK_HOME", checkoutHome.toString());
    environment.put("SPARK_SCALA_VERSION", "2.13");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return List.of(
        java,
        "@" + checkoutHome.resolve("java-options"),
        "-cp",
        checkoutHome.resolve("jars") + File.separator + "*",
        "org.apache.spark.deploy.SparkSubmit");
  }
}
