package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Pipes that pause, and runs that are cancelled. */
@Timeout(60)
class StreamingTest {
  private final PipedOutputStream feed = new PipedOutputStream();
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final CompletableFuture<Totals> result = new CompletableFuture<>();

  @TempDir Path folder;

  @Test
  void newRecordsAreWrittenWhenTheInputPauses() throws Exception {
    start(Job.builder().exclude(Fixtures.text("list", "x\n")));
    send("a\nx\na\nhalf a li");
    await(() -> out.toString(UTF_8).equals("a\n"));
    send("ne\na\n");
    await(() -> out.toString(UTF_8).equals("a\nhalf a line\n"));
    feed.close();
    assertThat(result.get().tempBytes()).isZero();
  }

  @Test
  void soAreThoseOfUtf16() throws Exception {
    start(Job.builder());
    feed.write("a\n".getBytes(UTF_16));
    await(() -> out.toString(UTF_8).equals("a\n"));
    feed.close();
    assertThat(result.get().kept()).isEqualTo(1);
  }

  @Test
  void aHistoryIsCommittedAtEachPauseAfterTheOutput() throws Exception {
    MemoryHistory history = new MemoryHistory(UrlRules.BYTES, List.of("old"));
    start(Job.builder().seen(history).exclude(Fixtures.text("list", "x\n")));
    send("a\nold\nx\n");
    await(() -> history.committed.contains("a"));
    assertThat(out.toString(UTF_8)).isEqualTo("a\n");
    send("x\nb\na\n");
    await(() -> history.committed.contains("b"));
    feed.close();
    assertThat(result.get().kept()).isEqualTo(2);
    assertThat(out.toString(UTF_8)).isEqualTo("a\nb\n");
  }

  @Test
  void aPausingPipeThatOutgrowsTheMemorySaysSo() throws Exception {
    List<String> notices = new CopyOnWriteArrayList<>();
    start(
        Job.builder()
            .memory(Size.kibibytes(256))
            .listener(
                new Listener() {
                  @Override
                  public void notice(String message) {
                    notices.add(message);
                  }
                }));
    send("a\n");
    await(() -> out.size() > 0);
    Thread.sleep(1500);
    assertThat(notices).isEmpty();
    send(Fixtures.urls(30_000, 20_000));
    feed.close();
    assertThat(result.get().tempBytes()).isPositive();
    assertThat(out.toString(UTF_8)).isEqualTo("a\n" + Fixtures.urls(20_000, 20_000));
    assertThat(notices).singleElement().asString().contains("--seen");
  }

  @Test
  void anIdlePipeIsToldThatTheOutputWaits() throws Exception {
    List<String> notices = new CopyOnWriteArrayList<>();
    start(
        Job.builder()
            .count(true)
            .listener(
                new Listener() {
                  @Override
                  public void notice(String message) {
                    notices.add(message);
                  }
                }));
    send("a\na\n");
    await(() -> !notices.isEmpty());
    feed.close();
    assertThat(result.get().kept()).isEqualTo(1);
    assertThat(notices).singleElement().asString().contains("waits for the end");
  }

  @Test
  void anInterruptCancelsARunThatIsWaitingAndLeavesNothing() throws Exception {
    Thread run = start(Job.builder().stats(folder.resolve("stats")));
    send("a\n");
    await(() -> out.size() > 0);
    run.interrupt();
    assertThatThrownBy(result::get).hasCauseInstanceOf(InterruptedIOException.class);
    assertThat(folder).isEmptyDirectory();
  }

  private Thread start(JobBuilder builder) throws IOException {
    Job job =
        builder
            .input(Input.stream("pipe", new PipedInputStream(feed, 1 << 20)))
            .output(Output.stream("out", out))
            .build();
    Thread thread =
        new Thread(
            () -> {
              try {
                result.complete(UrlOnce.run(job));
              } catch (IOException | RuntimeException e) {
                result.completeExceptionally(e);
              }
            });
    thread.start();
    return thread;
  }

  private void send(String text) throws IOException {
    feed.write(text.getBytes(UTF_8));
    feed.flush();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10);
    }
  }
}
