package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Inputs whose shape trips up sorts and partitions, at sizes that force many runs and merges. */
@Timeout(120)
@Tag("long")
class ShapesTest {
  enum Shape {
    SORTED(i -> "https://example.com/" + (1_000_000 + i), 60_000),
    REVERSED(i -> "https://example.com/" + (2_000_000 - i), 60_000),
    ALL_EQUAL(i -> "https://example.com/", 60_000),
    STAIRCASE(i -> "a".repeat(1 + i), 3000),
    SHORT(i -> Integer.toString(i * 7919 % 50_021), 400_000),
    LONG(i -> "x".repeat(30_000) + i % 90, 200);

    @SuppressWarnings("ImmutableEnumChecker")
    final IntFunction<String> line;

    final int lines;

    Shape(IntFunction<String> line, int lines) {
      this.line = line;
      this.lines = lines;
    }
  }

  @ParameterizedTest
  @EnumSource(Shape.class)
  void everyMethodCopes(Shape shape) throws IOException {
    List<String> lines = IntStream.range(0, shape.lines).mapToObj(shape.line).toList();
    Size least = Size.kibibytes(shape == Shape.STAIRCASE || shape == Shape.LONG ? 512 : 32);
    for (Size memory : List.of(least, Size.mebibytes(4), Size.mebibytes(64))) {
      Supplier<JobBuilder> job =
          () -> Fixtures.reading("in", String.join("\n", lines)).memory(memory).threads(3);
      assertThat(Fixtures.outputOf(job.get().order(Order.KEY)).lines().toList())
          .isEqualTo(List.copyOf(new TreeSet<>(lines)));
      assertThat(Fixtures.outputOf(job.get().order(Order.KEY).reverse(true)).lines().toList())
          .isEqualTo(List.copyOf(new TreeSet<>(lines).descendingSet()));
      for (Method method : List.of(Method.AUTO, Method.PARTITION)) {
        assertThat(Fixtures.outputOf(job.get().method(method)).lines().toList())
            .isEqualTo(List.copyOf(new LinkedHashSet<>(lines)));
      }
    }
  }
}
