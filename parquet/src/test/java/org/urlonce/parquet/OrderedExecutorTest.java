package org.urlonce.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.urlonce.work.Budget;
import org.urlonce.work.Ledger;

@Timeout(60)
class OrderedExecutorTest {
  @Test
  void resultsComeInOrderAndAStepThatRunsShortStartsAgainInItsTurn() throws IOException {
    OrderedExecutor executor = new OrderedExecutor(new Budget(90, 2));
    List<String> written = new CopyOnWriteArrayList<>();
    Semaphore secondRanShort = new Semaphore(0);
    OrderedExecutor.Step first =
        turn -> {
          turn.start(50, 0);
          secondRanShort.acquireUninterruptibly();
          return () -> written.add("first");
        };
    OrderedExecutor.Step second =
        turn -> {
          turn.start(10, 10);
          assertThatThrownBy(() -> turn.lease().use(70)).isInstanceOf(Ledger.Shortage.class);
          assertThat(turn.wasLastChance()).isFalse();
          secondRanShort.release();
          turn.startAgain();
          assertThat(written).containsExactly("first");
          turn.lease().use(70);
          assertThatThrownBy(() -> turn.lease().use(20)).isInstanceOf(Ledger.Shortage.class);
          assertThat(turn.wasLastChance()).isTrue();
          return () -> written.add("second");
        };
    Queue<OrderedExecutor.Step> steps = new ArrayDeque<>(List.of(first, second));
    executor.run(steps::poll);
    assertThat(written).containsExactly("first", "second");
  }
}
