package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases of conditions, sums and the file of removed records that the model test does not cover. */
class AccountingTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"s", "=1", "s==1", "s<>1", "s>", "s!~1", "s=~1"})
  void aConditionThatIsNoneIsAUsageError(String test) {
    assertThatThrownBy(() -> Job.builder().where(test)).isInstanceOf(UsageException.class);
  }

  @Test
  void aFileWithoutTheFieldIsAnError() {
    for (Input other :
        List.of(Fixtures.text("b", "{\"u\":\"b\"}\n"), Fixtures.text("b", "https://b/\n"))) {
      assertThatThrownBy(
              () ->
                  outputOf(
                      Fixtures.reading("a", "{\"u\":\"a\",\"s\":1}\n")
                          .input(other)
                          .key("u")
                          .where("s=1")
                          .printKey(true)))
          .hasMessageStartingWith("b: ")
          .hasMessageContaining("field");
    }
  }

  @Test
  void sumsAreExactWithAnyNumberOfFields() throws IOException {
    Random random = new Random(1);
    StringBuilder table = new StringBuilder("u,a,b,c\n");
    BigDecimal sum = BigDecimal.ZERO;
    for (int row = 0; row < 2000; row++) {
      BigDecimal value =
          BigDecimal.valueOf(random.nextLong() >> (16 + random.nextInt(48)), random.nextInt(19));
      sum = sum.add(value);
      table.append("x," + (row % 2 == 0 ? value.toPlainString() : value.toString()) + ",1,N/A\n");
    }
    assertThat(
            outputOf(
                Fixtures.reading("in.csv", table.toString())
                    .key("u")
                    .sum("a")
                    .sum("b")
                    .sum("c")
                    .printKey(true)))
        .isEqualTo(sum.stripTrailingZeros().toPlainString() + "\t2000\t0\tx\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1 204", "5%", "0x10", "1.2.3", ".", "1e99", "1234567890123456789"})
  void aValueThatIsNoPlainNumberIsAnErrorWithItsLine(String value) {
    assertThatThrownBy(
            () ->
                outputOf(
                    Fixtures.reading("in.csv", "u,n\na,1\nb," + value + "\n").key("u").sum("n")))
        .hasMessageContainingAll("line 3", value);
  }

  @Test
  void soIsASumThatIsTooLarge() {
    assertThatThrownBy(
            () ->
                outputOf(
                    Fixtures.reading("in.csv", "u,n\n" + "a,999999999999999999\n".repeat(20))
                        .key("u")
                        .sum("n")))
        .hasMessageContainingAll("'n'", "over 18 digits");
  }

  @Test
  void theCellsOfRemovedRecordsStayText() throws IOException {
    Path removed = folder.resolve("removed.tsv");
    outputOf(
        Fixtures.reading("=in.csv", "A title\nu,v\n\n=1+1,\"a\nb\"\n=1+1,\"a\nb\"\n,1\n")
            .key("u")
            .key("v")
            .match(".")
            .removed(removed));
    assertThat(removed)
        .hasContent(
            "file\tline\treason\tkey\n'=in.csv\t6\tduplicate\t'=1+1%09a%0Ab\n'=in.csv\t8\tmatch\t\n");
  }
}
