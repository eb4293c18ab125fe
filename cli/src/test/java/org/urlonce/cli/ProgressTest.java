package org.urlonce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ProgressTest {
  @Test
  @Timeout(30)
  void theBarShowsThePhaseTheRateAndTheTimeLeftAndIsErased() throws Exception {
    List<String> drawn = new CopyOnWriteArrayList<>();
    try (Progress progress = new Progress(true, drawn::add)) {
      AtomicLong done = new AtomicLong();
      progress.plan(List.of("reading", "merging"));
      Shell.await(
          () -> {
            progress.progress("reading", done.addAndGet(1_000_000), 9_000_000_000L);
            return drawn.stream()
                .anyMatch(
                    line -> line.matches("(?s).*1/2 reading.*%.*/ \\d+:\\d\\d:\\d\\d.*MB/s.*"));
          });
      progress.progress("merging", 1, -1);
    }
    assertThat(drawn).anyMatch(line -> line.contains("2/2 merging")).endsWith("\r\033[K");
  }

  @Test
  @Timeout(30)
  void theBarIsErasedForGoodWhenOutputBeginsToFlow() throws Exception {
    List<String> drawn = new CopyOnWriteArrayList<>();
    try (Progress progress = new Progress(true, drawn::add)) {
      Shell.await(
          () -> {
            progress.progress("reading", 1, 2);
            return !drawn.isEmpty();
          });
      progress.outputBegins();
      List<String> before = List.copyOf(drawn);
      progress.progress("writing", 1, 2);
      Thread.sleep(500);
      assertThat(drawn).isEqualTo(before).endsWith("\r\033[K");
    }
  }
}
