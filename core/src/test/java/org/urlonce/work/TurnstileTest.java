package org.urlonce.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TurnstileTest {
  private final Turnstile turnstile = new Turnstile();
  private final List<Integer> done = new ArrayList<>();

  @Test
  void earlyWorkIsDoneByTheThreadWhoseTurnComesBefore() throws IOException {
    for (int ticket : List.of(2, 1, 4)) {
      turnstile.inTurnOrLater(ticket, () -> done.add(ticket));
    }
    assertThat(done).isEmpty();
    turnstile.inTurn(0, () -> done.add(0));
    assertThat(done).containsExactly(0, 1, 2);
  }

  @Test
  void threadsThatWaitAndThreadsThatDoNotKeepOneOrder() throws IOException {
    int tickets = 20_000;
    AtomicInteger next = new AtomicInteger();
    Workers.run(
        8,
        () -> {
          for (int drawn; (drawn = next.getAndIncrement()) < tickets; ) {
            int ticket = drawn;
            if (ticket % 7 == 0) {
              turnstile.inTurn(ticket, () -> done.add(ticket));
            } else {
              turnstile.inTurnOrLater(ticket, () -> done.add(ticket));
            }
          }
        });
    assertThat(done).isEqualTo(IntStream.range(0, tickets).boxed().toList());
  }
}
