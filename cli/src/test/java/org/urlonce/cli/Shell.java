package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;

/** Runs the built command through its launcher, in a folder. */
record Shell(Path folder) {
  private static final Path BIN = Path.of("src/main/bin").toAbsolutePath();

  /** What a script did. */
  record Result(int status, String out, String err) {}

  /** Starts the command itself, so that signals reach it. Its messages go to the file "err". */
  Process start(String... arguments) throws IOException {
    ProcessBuilder command = builder(BIN.resolve("urlonce").toString());
    Collections.addAll(command.command(), arguments);
    return command
        .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("err").toFile()))
        .start();
  }

  Result run(String script) throws IOException, InterruptedException {
    Process shell = builder("bash", "-o", "pipefail", "-ec", script).start();
    shell.getOutputStream().close();
    String out = new String(shell.getInputStream().readAllBytes(), UTF_8);
    String err = new String(shell.getErrorStream().readAllBytes(), UTF_8);
    return new Result(shell.waitFor(), out, err);
  }

  /** The output of a script that must succeed in silence. */
  String output(String script) throws IOException, InterruptedException {
    Result result = run(script);
    assertThat(result).isEqualTo(new Result(0, result.out(), ""));
    return result.out();
  }

  ProcessBuilder builder(String... command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("URLONCE_LIB", System.getProperty("urlonce.build") + "/lib");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().merge("PATH", BIN.toString(), (old, ours) -> ours + ":" + old);
    return builder;
  }

  static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(10);
    }
  }
}
