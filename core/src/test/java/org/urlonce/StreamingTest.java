package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.BulkInputStream;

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

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void batchesGiveWhatOneWouldAndListsAreReadOnce(boolean intersects) throws Exception {
    String urls = Fixtures.urls(900, 310);
    List<String> old = Fixtures.urls(40, 40).lines().toList();
    BiFunction<MemoryHistory, String, JobBuilder> job =
        (history, name) -> {
          JobBuilder builder =
              Job.builder()
                  .seen(history)
                  .duplicates(folder.resolve(name))
                  .exclude(Fixtures.text("x", urls.replaceAll(".*[^1]\n", "")));
          return intersects
              ? builder.intersect(Fixtures.text("i", urls.replaceAll(".*[23]\n", "")))
              : builder;
        };
    MemoryHistory atOnce = new MemoryHistory(UrlRules.BYTES, old);
    String expected =
        outputOf(
            job.apply(atOnce, "want")
                .input(Input.file(Files.writeString(folder.resolve("in"), urls))));
    MemoryHistory history = new MemoryHistory(UrlRules.BYTES, old);
    Semaphore commits = new Semaphore(0);
    history.beforeCommit = commits::release;
    start(job.apply(history, "got"));
    for (int from = 0; from < urls.length(); from += 4000) {
      send(urls.substring(from, Math.min(urls.length(), from + 4000)));
      commits.acquire();
    }
    feed.close();
    assertThat(result.get().duplicates()).isEqualTo(590);
    assertThat(out.toString(UTF_8)).isEqualTo(expected);
    assertThat(folder.resolve("got")).hasSameBinaryContentAs(folder.resolve("want"));
    assertThat(history.committed).isEqualTo(atOnce.committed);
  }

  @Test
  void aPipeThatNeverPausesIsWrittenAsItComes() throws Exception {
    InputStream endless =
        new BulkInputStream() {
          @Override
          public int read(byte[] into, int from, int count) {
            Arrays.fill(into, from, from + count, (byte) '\n');
            into[from] = (byte) (count > 1 ? 'a' : '\n');
            return out.size() > 0 ? -1 : count;
          }
        };
    UrlOnce.run(
        Job.builder()
            .input(Input.stream("pipe", endless))
            .seen(new MemoryHistory(UrlRules.BYTES, List.of()))
            .output(Output.stream("out", out))
            .build());
    assertThat(out.toString(UTF_8)).isEqualTo("a\n");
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
