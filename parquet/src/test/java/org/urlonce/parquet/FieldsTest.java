package org.urlonce.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Keep;
import org.urlonce.Order;
import org.urlonce.Output;
import org.urlonce.UrlOnce;

/** The same values give the same results in each format, and the results that DuckDB gives. */
class FieldsTest extends DuckTest {
  private static final List<String> NUMBERS =
      List.of("200", "200", "404", "0.25", "-3", "1.5", "10000000", "0.00001", "NULL");
  private static final List<String> TESTS = List.of("=", "!=", "<", "<=", ">", ">=");

  @ParameterizedTest
  @ValueSource(strings = {"DOUBLE", "DECIMAL(18, 5)", "BIGINT", "TEXT"})
  void whereKeepAndSumAgreeInCsvJsonLinesAndParquet(String type) throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    for (int round = 0; round < 6; round++) {
      String rows =
          IntStream.range(0, 30)
              .mapToObj(
                  id ->
                      "(%d, 'k%d', (%s)::%s)"
                          .formatted(
                              id,
                              random.nextInt(6),
                              NUMBERS.get(random.nextInt(NUMBERS.size())),
                              type))
              .collect(Collectors.joining(", ", "(VALUES ", ") t(id, url, v)"));
      String test = TESTS.get(round);
      // A decimal is written with all its zeros, and 1.50000 is not the text 1.5.
      String bound =
          NUMBERS.get(
              random.nextInt(
                  type.startsWith("DEC") && test.length() - test.indexOf('=') == 1
                      ? 3
                      : NUMBERS.size() - 1));
      String where = "v::DECIMAL(18, 5) " + test.replace("!=", "IS DISTINCT FROM") + " " + bound;
      List<String> passed = rows("SELECT id FROM " + rows + " WHERE " + where + " ORDER BY id");
      List<String> sums =
          rows(
              "SELECT coalesce(sum(v::DECIMAL(18, 5)), 0)::DOUBLE FROM "
                  + rows
                  + " GROUP BY url ORDER BY url");
      List<String> best =
          rows(
              "SELECT first(id ORDER BY v::DOUBLE DESC NULLS LAST, id) AS best FROM "
                  + rows
                  + " GROUP BY url ORDER BY best");
      for (String format : List.of("csv", "json", "parquet")) {
        Path file = writeAs(format, "t." + format.replace("json", "jsonl"), "FROM " + rows, "");
        assertThat(
                numbers(
                    keys(Job.builder().input(Input.file(file)).key("id").where("v" + test + bound))
                        .lines()))
            .as("%s v%s%s", format, test, bound)
            .isEqualTo(numbers(passed.stream()));
        assertThat(numbers(keys(byUrl(file).sum("v").order(Order.KEY)).lines()))
            .as(format)
            .isEqualTo(numbers(sums.stream()));
        Path out = folder.resolve("out." + format.replace("json", "jsonl"));
        UrlOnce.run(byUrl(file).keep(Keep.max("v")).output(Output.file(out)).build());
        assertThat(rows("SELECT id FROM '" + out + "'")).as(format).isEqualTo(best);
      }
    }
  }

  @Test
  void onlyTextIsInDoubtAndAMissingColumnIsAnError() throws Exception {
    Path file =
        write(
            "t.parquet",
            "SELECT 'a' url, v, v::DOUBLE d, [1] l FROM (VALUES ('1.234'), ('950')) t(v)",
            "");
    assertThatThrownBy(() -> keys(byUrl(file).sum("v"))).hasMessageContaining("--decimal");
    assertThat(keys(byUrl(file).sum("v").sum("x|d").decimal(','))).isEqualTo("2184\t951.234\ta\n");
    assertThatThrownBy(() -> keys(byUrl(file).where("l=1"))).hasMessageContaining("is a list");
    Path other = write("u.parquet", "SELECT 'a' url, 7 n", "");
    JobBuilder both = byUrl(file).input(Input.file(other)).sum("n");
    assertThatThrownBy(() -> keys(both)).hasMessageContaining("t.parquet: no column 'n'");
    assertThat(keys(both.lenient(true))).isEqualTo("7\ta\n");
  }

  private static List<Double> numbers(Stream<String> lines) {
    return lines.map(line -> Double.valueOf(line.replaceAll("[(),]|\t.*", ""))).toList();
  }
}
