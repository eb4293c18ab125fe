package org.urlonce.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.urlonce.Ignore;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Keep;
import org.urlonce.Output;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.UrlRules;

/** The built command and job jar on a real standalone cluster, on the loopback address. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
@Tag("long")
class ClusterIT {
  private static final Path BUILD = Path.of(System.getProperty("urlonce.build")).toAbsolutePath();
  private static final Path HOME = BUILD.resolve("home");

  private final List<Process> started = new ArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void stopEverything() {
    List<ProcessHandle> all =
        started.stream()
            .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()))
            .toList();
    all.forEach(ProcessHandle::destroyForcibly);
    started.forEach(process -> process.onExit().join());
  }

  @Test
  void theJarsThatStandInForASparkHaveTheCodecsThatTheJobJarLeavesOut() {
    assertThat(Path.of(System.getProperty("urlonce.build"), "home/jars").toFile().list())
        .anyMatch(jar -> jar.startsWith("snappy-java"))
        .anyMatch(jar -> jar.startsWith("zstd-jni"));
  }

  @Test
  void anExecutorThatIsKilledDuringTheJobChangesNothing() throws Exception {
    Path input = folder.resolve("in.txt");
    Folders.write(input, Folders.lines(1, 200_000, url -> url + "\n"));
    Files.createDirectory(folder.resolve("scratch"));
    Folders.write(
        folder.resolve("conf/spark-defaults.conf"),
        "spark.files.maxPartitionBytes 600k\nspark.executor.memory 512m\nspark.ui.enabled false\n");
    String master = startCluster();
    Process job =
        start(
            "job",
            "../cli/src/main/bin/urlonce",
            input.toString(),
            "--ignore",
            "fragment",
            "--keep",
            "last",
            "--spark",
            master,
            "--part-size",
            "1M",
            "--output-dir",
            folder.resolve("out").toString(),
            "--stats",
            folder.resolve("stats").toString());

    killAnExecutorThatHasShuffled(job);

    assertThat(job.waitFor()).as(Files.readString(folder.resolve("job.log"))).isZero();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    Totals totals =
        UrlOnce.run(
            Job.builder()
                .input(Input.file(input))
                .rules(UrlRules.BYTES.ignoring(Ignore.FRAGMENT))
                .keep(Keep.LAST)
                .output(Output.stream("out", expected))
                .build());
    assertThat(String.join("", Folders.read(folder.resolve("out")).values()))
        .isEqualTo(expected.toString(ISO_8859_1));
    assertThat(Files.readString(folder.resolve("stats")))
        .startsWith(totals.toJson().replaceFirst("\"method.*", ""));
    assertThat(Files.readString(folder.resolve("job.log"))).contains("Lost executor");
  }

  private String startCluster() throws IOException, InterruptedException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String master = "spark://127.0.0.1:" + port;
    daemon("master", "master.Master", "--port", Integer.toString(port));
    awaitLog("master", "ALIVE");
    for (String worker : List.of("one", "two")) {
      daemon(
          worker,
          "worker.Worker",
          "--cores",
          "1",
          "--memory",
          "600m",
          "--work-dir",
          folder.resolve(worker).toString(),
          master);
    }
    awaitLog("one", "Successfully registered");
    awaitLog("two", "Successfully registered");
    return master;
  }

  /** The executor's shuffle files are lost with it, so finished tasks must be run again too. */
  private void killAnExecutorThatHasShuffled(Process job) throws InterruptedException {
    for (; job.isAlive(); Thread.sleep(50)) {
      for (String worker : List.of("one", "two")) {
        if (holdsShuffleFile(folder.resolve("scratch").resolve(worker).toFile())) {
          started
              .get(worker.equals("one") ? 1 : 2)
              .children()
              .forEach(ProcessHandle::destroyForcibly);
          return;
        }
      }
    }
  }

  private static boolean holdsShuffleFile(File folder) {
    File[] children = requireNonNullElse(folder.listFiles(), new File[0]);
    return folder.getName().endsWith(".index")
        || Arrays.stream(children).anyMatch(ClusterIT::holdsShuffleFile);
  }

  private void daemon(String name, String type, String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xmx300m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                HOME.resolve("jars") + "/*",
                "org.apache.spark.deploy." + type,
                "--host",
                "127.0.0.1",
                "--webui-port",
                "0"));
    Collections.addAll(command, arguments);
    start(name, command.toArray(new String[0]));
  }

  private Process start(String name, String... command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".log").toFile());
    Map<String, String> environment = builder.environment();
    environment.putAll(
        Map.of(
            "SPARK_SCALA_VERSION",
            "2.13",
            "SPARK_LOCAL_IP",
            "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME",
            "127.0.0.1",
            "PATH",
            "/usr/bin:/bin"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("SPARK_HOME", name.equals("job") ? "" : HOME.toString());
    environment.put("SPARK_CONF_DIR", folder.resolve("conf").toString());
    environment.put("SPARK_LOCAL_DIRS", folder.resolve("scratch").resolve(name).toString());
    environment.put("URLONCE_SPARK", BUILD.toString());
    environment.put(
        "URLONCE_LIB", BUILD.toString().replaceFirst("/submit(/target[/\\w]*)$", "/cli$1/lib"));
    started.add(builder.start());
    return started.get(started.size() - 1);
  }

  private void awaitLog(String name, String text) throws IOException, InterruptedException {
    while (!Files.readString(folder.resolve(name + ".log")).contains(text)) {
      assertThat(started)
          .as(Files.readString(folder.resolve(name + ".log")))
          .allMatch(Process::isAlive);
      Thread.sleep(100);
    }
  }
}
