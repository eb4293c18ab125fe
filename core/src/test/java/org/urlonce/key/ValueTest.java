package org.urlonce.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.Slice;

class ValueTest {
  private final Random random = new Random(1);

  @Test
  void numbersCompareAsBigDecimalsDo() {
    Supplier<String> number =
        () ->
            pick("", "-", "+")
                + pick("0", "00", "1", "10", "9007199254740993", "9007199254740992")
                + pick("", ".", ".0", ".001", ".00000000000000001")
                + pick("", "", "e0", "E+1", "e-16", "e900");
    for (int run = 0; run < 20_000; run++) {
      String a = number.get();
      String b = number.get();
      assertThat(compare(a, b, Value.Kind.NUMBER))
          .as("%s, %s", a, b)
          .isEqualTo(new BigDecimal(a).compareTo(new BigDecimal(b)));
    }
  }

  @Test
  void aWholeNumberIsWhatItsDigitsAre() {
    Value read = new Value();
    Value set = new Value();
    Random numbers = new Random(1);
    for (int run = 0; run < 20_000; run++) {
      long number = numbers.nextLong() >> run % Long.SIZE;
      assertThat(set.setInteger(number))
          .isEqualTo(read.read(Slice.of(Long.toString(number).getBytes(UTF_8))));
      assertThat(new long[] {set.high, set.low})
          .as("%d", number)
          .containsExactly(read.high, read.low);
    }
  }

  @Test
  void timesCompareAsInstantsDo() {
    Supplier<String> time =
        () ->
            pick("1969-12-31", "2024-02-29", "2024-03-01")
                + "T"
                + pick("00:00", "23:30:00", "23:30:00.5", "23:30:00.500000001")
                + pick("Z", "+00:30", "-01:00");
    for (int run = 0; run < 5000; run++) {
      String a = time.get();
      String b = time.get();
      assertThat(compare(a, b, Value.Kind.TIME))
          .as("%s, %s", a, b)
          .isEqualTo(
              Integer.signum(
                  OffsetDateTime.parse(a)
                      .toInstant()
                      .compareTo(OffsetDateTime.parse(b).toInstant())));
    }
    for (String same :
        List.of(
            "2024-03-01 00:00:00",
            "2024-03-01 00:00:00 UTC",
            "2024-03-01T01:00+01",
            "2024-02-29 18:30:00,0-0530")) {
      assertThat(compare("2024-03-01", same, Value.Kind.TIME)).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "03/04/2024",
        "2023-02-29",
        "2024-13-01",
        "2024-1-1",
        "2024-01-01T25:00",
        "2024-01-01T10",
        "2024-01-01 10:00 CET",
        "2024-01-01 10:00 UTC+1",
        "12:30",
        "1,5",
        "1.2.3",
        ".",
        "-",
        "1e",
        "1e99999",
        "0x10",
        "true",
        "1.000000000000000000000000000000001"
      })
  void allElseIsRefused(String text) {
    assertThat(new Value().read(Slice.of(text.getBytes(UTF_8)))).isNull();
  }

  @Test
  void aFloatingPointNumberRanksAsItsShortestDecimal() {
    Value quick = new Value();
    Value read = new Value();
    for (int round = 0; round < 20_000; round++) {
      boolean isSingle = round % 2 == 0;
      double rounded =
          new BigDecimal(Math.pow(10, random.nextDouble(-4.5, 15.5)))
              .round(new MathContext(1 + random.nextInt(17)))
              .doubleValue();
      double number =
          (random.nextBoolean() ? 1 : -1) * (isSingle ? (double) (float) rounded : rounded);
      BigDecimal shortest =
          IntStream.rangeClosed(1, 17)
              .mapToObj(
                  digits ->
                      new BigDecimal(number).round(new MathContext(digits, RoundingMode.HALF_EVEN)))
              .filter(
                  each -> (isSingle ? (double) each.floatValue() : each.doubleValue()) == number)
              .findFirst()
              .orElseThrow();
      assertThat(quick.setFloat(number, isSingle)).isTrue();
      read.read(Slice.of(shortest.toPlainString().getBytes(UTF_8)));
      assertThat(quick.compareWith(read)).as("%s, single: %s", shortest, isSingle).isZero();
    }
    assertThat(quick.setFloat(Double.NaN, false) || quick.setFloat(1e-9, false)).isFalse();
  }

  private static int compare(String a, String b, Value.Kind kind) {
    Value one = new Value();
    Value other = new Value();
    assertThat(one.read(Slice.of(a.getBytes(UTF_8)))).as(a).isEqualTo(kind);
    assertThat(other.read(Slice.of(b.getBytes(UTF_8)))).as(b).isEqualTo(kind);
    return Integer.signum(
        Arrays.compare(new long[] {one.high, one.low}, new long[] {other.high, other.low}));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
