package org.urlonce.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Method;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UrlOnce;

/** A fault on any thread that a run starts fails the run, and leaves no output. */
@Timeout(120)
class ThreadFaultTest {
  @TempDir static Path inputs;
  @TempDir Path folder;

  @BeforeAll
  static void writeInputs() throws IOException {
    Random random = new Random(1);
    try (OutputStream plain =
            new BufferedOutputStream(Files.newOutputStream(inputs.resolve("plain")));
        OutputStream members = Files.newOutputStream(inputs.resolve("members"))) {
      for (int line = 0; line < 60_000; line++) {
        plain.write((random.nextLong() + "x".repeat(1000) + "\n").getBytes(UTF_8));
      }
      for (int member = 0; member < 3000; member++) {
        try (OutputStream one = new GZIPOutputStream(CloseShieldOutputStream.wrap(members))) {
          one.write(
              random
                  .longs(50)
                  .mapToObj(number -> number + "\n")
                  .collect(Collectors.joining())
                  .getBytes(UTF_8));
        }
      }
    }
  }

  @AfterEach
  void removeProbe() {
    Background.PROBE.remove();
  }

  @ParameterizedTest
  @CsvSource({
    "worker-0, members, 1",
    "worker-0, members, 2",
    "reader, members, 1",
    "unpacker, members, 1",
    "unpacker, members, 3",
    "preloader, plain, 1",
    "deleter, plain, 1"
  })
  void itFailsTheRun(String thread, String input, int which) {
    AtomicInteger started = new AtomicInteger();
    Background.PROBE.set(
        name -> {
          if (name.equals(thread) && started.incrementAndGet() == which) {
            throw new OutOfMemoryError("injected");
          }
        });
    Job job =
        Job.builder()
            .input(Input.file(inputs.resolve(input)))
            .method(Method.PARTITION)
            .threads(2)
            .memory(Size.mebibytes(4))
            .tempDirectory(folder)
            .output(Output.file(folder.resolve("out")))
            .build();
    assertThatThrownBy(() -> UrlOnce.run(job)).hasMessage("injected");
    assertThat(folder).isEmptyDirectory();
  }
}
