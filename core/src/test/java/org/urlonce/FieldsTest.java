package org.urlonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.noticesOf;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How {@code --key}, {@code --where}, {@code --keep} and {@code --sum} find and read fields. */
class FieldsTest {
  private static final String RECORDS =
      """
      {"u":"a","s":200,"tech":["Nginx","PHP"],"at":"2024-05-31","v":"1.10","n":[1,7]}
      {"u":"b","s":"200","tech":[ "IIS" ],"at":"2024-05-31T00:00:01+00:00","v":1.1,"n":[]}
      {"u":"c","s":200.0,"tech":[],"v":"007","o":{"a":1}}
      {"u":"d","s":null,"tech":"PHP","v":7}
      {"u":"e"}
      {"u":"f","s":404,"a > b":"x"}
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "s=200, abc",
    "s=200.00, abc",
    "s != 200, def",
    "s=null, d",
    "s=, de",
    "s~^200, abc",
    "s~., abcf",
    "v=1.1, b",
    "v=7, d",
    "s=500, ''",
    "a > b=x, f",
    "s>200, f",
    "s >= 200, abcf",
    "s<404, abc",
    "s<=2e2, abc",
    "at>2024-05-31, b",
    "at<=2024-05-31T02:00:00+02:00, a",
    "tech=PHP, ad",
    "tech~^I, b",
    "tech!=PHP, bcef",
    "n>5, a",
    "n=7.0, a",
    "status|s=404, f"
  })
  void aConditionPicksItsRecords(String test, String keys) throws IOException {
    assertThat(outputOf(records().where(test)).replace("\n", "")).isEqualTo(keys);
  }

  @ParameterizedTest
  @CsvSource({
    "o=1, line 3: o holds an object",
    "tech>1, line 1: 'PHP' in tech is no number",
    "at>5, cannot be compared with 5",
    "tech=200, text such as 'Nginx'",
    "s>many, needs a number",
    "teck=PHP, did you mean 'tech'"
  })
  void oneThatCannotBeTestedIsAnError(String test, String message) {
    assertThatThrownBy(() -> outputOf(records().where(test))).hasMessageContaining(message);
  }

  @Test
  void aValueIsNoFaultInARecordThatAnotherConditionDrops() throws IOException {
    assertThat(
            outputOf(
                reading("t.csv", "u,ok,n\na,no,error\nb,yes,7\n")
                    .key("u")
                    .where("n>5")
                    .where("ok=yes")
                    .printKey(true)))
        .isEqualTo("b\n");
  }

  @Test
  void anArrayIsNoValueToRankOrAdd() {
    assertThatThrownBy(() -> outputOf(records().keep(Keep.max("n"))))
        .hasMessageContaining("line 1: n is an array");
    assertThatThrownBy(() -> outputOf(records().sum("n")))
        .hasMessageContaining("line 1: n is an array");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "b.jsonl~{\"u\":\"a\",\"m\":2}",
        "b.csv~u,m;a,2",
        "b.cdxj~a)/ 20240101000000 {\"u\":\"a\",\"m\":2}"
      })
  void eachFileMustHaveEachFieldUnderOneOfItsNames(String name, String content) throws IOException {
    Path first = Files.writeString(folder.resolve("a.jsonl"), "{\"u\":\"a\",\"n\":1}\n");
    Path second = Files.writeString(folder.resolve(name), content.replace(';', '\n'));
    Supplier<JobBuilder> job =
        () ->
            Job.builder()
                .input(Input.file(first))
                .input(Input.file(second))
                .key("u")
                .printKey(true);
    for (BiFunction<JobBuilder, String, JobBuilder> option :
        List.<BiFunction<JobBuilder, String, JobBuilder>>of(
            JobBuilder::sum,
            (own, field) -> own.keep(Keep.max(field)),
            (own, field) -> own.where(field + ">0"))) {
      assertThatThrownBy(() -> outputOf(option.apply(job.get(), "n")))
          .hasMessageContainingAll(name, "'n'", "u, m");
      assertThat(noticesOf(option.apply(job.get(), "n").lenient(true)))
          .singleElement()
          .asString()
          .contains(name, "'n'");
      assertThatThrownBy(() -> outputOf(option.apply(job.get(), "x").lenient(true)))
          .hasMessageContaining("'x'");
      assertThat(outputOf(option.apply(job.get(), "n|m"))).endsWith("a\n");
    }
    assertThat(outputOf(job.get().sum("n|m"))).isEqualTo("3\ta\n");
  }

  @Test
  void eachRecordOfJsonTakesTheFirstNameThatItHasAValueFor() throws IOException {
    String records =
        "{\"a\":\"1\",\"b\":{\"c\":\"x\"}}\n".repeat(200)
            + "{\"b\":{\"c\":\"2\"}}\n{\"a\":null,\"b.c\":\"3\"}\n";
    assertThat(outputOf(reading("in", records).key("a|b.c").printKey(true))).isEqualTo("1\n2\n3\n");
  }

  @Test
  void aLenientJobKeepsARecordWhoseValueItCannotUseAndSaysSo() throws IOException {
    Supplier<JobBuilder> job =
        () ->
            reading("t.csv", "u,n\na,12.x\nb,x\nb,1\n")
                .key("u")
                .sum("n")
                .keep(Keep.min("n"))
                .lenient(true);
    assertThat(outputOf(job.get())).isEqualTo("sum_n,u,n\n0,a,12.x\n1,b,1\n");
    assertThat(noticesOf(job.get()))
        .isNotEmpty()
        .allMatch(notice -> notice.contains("'12.x' in n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        ",~1.200|950~~doubt",
        ";~1.200|-12.345~~doubt",
        ",~1.200|12.345~~13.545",
        ",~1.200|950|0.250~~951.45",
        ";~1.200|950|1.5~~952.7",
        ";~1.200|1234.567~~1235.767",
        ";~1.200|950~.~951.2",
        ";~1.200|950|1.000.000,5|2 000|1\u00a0000,25~,~1005150.75",
        ";~1,200.5|-3~.~1197.5",
        ";~1,5~~--decimal",
        ";~1.5~,~no plain",
        ";~0.250~,~no plain",
        ";~12.34.567~,~no plain",
        ";~1,2,3~,~no plain",
        ",~3.3333333333333335e-05|1e-300~~0.000033333333333333",
        ",~0.9999999999999999999~~1"
      })
  void aPointIsNotGuessed(String separator, String values, @Nullable Character mark, String result)
      throws IOException {
    String table = ("u;n\na;" + values.replace("|", "\na;") + "\n").replace(";", separator);
    JobBuilder job = reading("t.csv", table).key("u").sum("n").printKey(true);
    if (mark != null) {
      job.decimal(mark);
    }
    if (Character.isDigit(result.charAt(0))) {
      assertThat(outputOf(job)).isEqualTo(result + "\ta\n");
    } else {
      assertThatThrownBy(() -> outputOf(job))
          .hasMessageContaining(result.replace("doubt", "may part thousands"));
    }
  }

  @Test
  void theDoubtIsAboutEachFileAndEachUseOfAValuesSize() throws IOException {
    Supplier<JobBuilder> job =
        () ->
            reading("a.csv", "u,n\nb,0.5\n")
                .input(Fixtures.text("b.csv", "u,n\na,1.200\na,950\n"))
                .key("u")
                .printKey(true);
    assertThatThrownBy(() -> outputOf(job.get().keep(Keep.max("n"))))
        .hasMessageContainingAll("b.csv", "--decimal");
    assertThatThrownBy(() -> outputOf(job.get().where("n>1000")))
        .hasMessageContainingAll("b.csv", "--decimal");
    assertThat(outputOf(job.get().where("n=950"))).isEqualTo("a\n");
    assertThat(
            outputOf(
                reading("t.csv", "u;n\na;1.200,5\nb;950\n")
                    .key("u")
                    .decimal(',')
                    .where("n>1200.4")
                    .where("n=1200.5")))
        .isEqualTo("u;n\na;1.200,5\n");
    assertThat(
            outputOf(
                reading("in", "{\"u\":1,\"n\":1.200}\n{\"u\":1,\"n\":950}\n")
                    .key("u")
                    .sum("n")
                    .decimal(',')
                    .printKey(true)))
        .isEqualTo("951.2\t1\n");
    assertThatThrownBy(() -> outputOf(job.get().decimal(','))).isInstanceOf(UsageException.class);
  }

  @Test
  void aTimestampOfAWebArchiveIsComparedAsATime() throws IOException {
    String index = " CDX a b\nhttps://a/ 20231231235959\nhttps://b/ 202401\n";
    for (String bound : List.of("2024", "2024-01-01")) {
      assertThat(
              outputOf(reading("in", index).key("url").where("timestamp>=" + bound).printKey(true)))
          .isEqualTo("https://b/\n");
    }
  }

  @ParameterizedTest
  @EnumSource(
      value = Method.class,
      names = {"AUTO", "SIEVE", "PARTITION", "SORT"})
  void aRowThatEqualsTheHeaderIsADuplicateOfIt(Method method) throws IOException {
    Path table =
        Files.writeString(
            folder.resolve("t.csv"), "url,n\na,1\n\uFEFFurl,n\na,2\n\"url\",\"n\"\r\nurl,3\n");
    Totals totals =
        UrlOnce.run(
            Job.builder()
                .input(Input.file(table))
                .key("url")
                .sum("n")
                .method(method)
                .duplicates(folder.resolve("d.csv"))
                .removed(folder.resolve("r.tsv"))
                .output(Output.file(folder.resolve("out.csv")))
                .build());
    assertThat(folder.resolve("out.csv")).hasContent("sum_n,url,n\n3,a,1\n3,url,3\n");
    assertThat(Files.readString(folder.resolve("d.csv")))
        .isEqualTo("url,n\nurl,n\na,2\n\"url\",\"n\"\r\n");
    assertThat(Files.readString(folder.resolve("r.tsv")))
        .contains("\t3\tduplicate", "\t4\tduplicate", "\t5\tduplicate");
    assertThat(List.of(totals.records(), totals.duplicates(), totals.filtered()))
        .containsExactly(5L, 3L, 0L);
  }

  @Test
  void aConditionLooksIntoTheArraysOfAnIndexUnderEitherName() throws IOException {
    String index =
        """
        a)/ 20240101000000 {"url":"a","langs":["de","en"]}
        b)/ 20240101000000 {"url":"b","languages":["fr","en"]}
        c)/ 20240101000000 {"url":"c","langs":["de"]}
        """;
    assertThat(
            outputOf(
                reading("in.cdxj", index).key("url").printKey(true).where("langs|languages=en")))
        .isEqualTo("a\nb\n");
  }

  private static JobBuilder records() {
    return reading("in", RECORDS).key("u").printKey(true);
  }
}
