package org.urlonce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.urlonce.Reason;
import org.urlonce.Totals;

class SummaryTest {
  @Test
  void aLongSummaryBreaksBetweenItsParts() {
    Totals totals =
        new Totals(
            65_374_654,
            45_756_429,
            Map.of(Reason.HOSTS, 1_234_567L, Reason.SKIP, 7_654_321L),
            1000,
            0,
            "sieve",
            0,
            0,
            0,
            6.7);
    assertThat(Terminal.inLines("urlonce: " + new RunCommand().summary(totals)).lines())
        .containsExactly(
            "urlonce: kept 45,756,429 of 65,374,654 records; 10,728,337 duplicates,",
            "8,888,888 filtered (hosts 1,234,567, skip 7,654,321), 1,000 blank; 6.7 s");
  }
}
