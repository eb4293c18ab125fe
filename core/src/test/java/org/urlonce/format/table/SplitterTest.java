package org.urlonce.format.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Chunks;
import org.urlonce.format.Layout;
import org.urlonce.format.LineFuzzer;
import org.urlonce.key.Found;
import org.urlonce.key.KeyPlan;

class SplitterTest {
  private final Random random = new Random(1);

  @Test
  void linesAreTheSameWhereverTheChunksEnd() throws BadRecordException {
    for (int i = 0; i < 20_000; i++) {
      LineFuzzer.fuzzerTestOneInput(
          randomBytes(
              i % 100 == 0 ? 3000 : 60,
              "a",
              "https://example.com/some/long/path",
              "\n",
              "\r",
              " ",
              "\t",
              "\u000e",
              "\0",
              "\u00ef\u00bb\u00bf",
              "\u008a"));
    }
  }

  @Test
  void evenBrokenCsvIsTheSameWhereverTheChunksEnd() throws IOException, BadRecordException {
    for (int i = 0; i < 30_000; i++) {
      CsvFuzzer.fuzzerTestOneInput(
          randomBytes(
              40,
              "a",
              "http://b",
              "#",
              "\\",
              ",",
              ",",
              ";",
              "\"",
              "\"",
              "\n",
              "\r",
              " ",
              "\u00ef\u00bb\u00bf"));
    }
  }

  @Test
  void soundCsvHasTheValuesThatFastCsvFinds() throws IOException, BadRecordException {
    for (int i = 0; i < 5000; i++) {
      String rows =
          Stream.generate(
                  () ->
                      "row,"
                          + cell()
                          + ","
                          + cell()
                          + List.of("\n", "\r\n", "\r").get(random.nextInt(3)))
              .limit(random.nextInt(8))
              .collect(Collectors.joining());
      int column = 1 + random.nextInt(2);
      List<String> expected = new ArrayList<>();
      for (CsvRecord row : CsvReader.builder().ofCsvRecord(rows)) {
        expected.add(row.getField(column).replaceAll("\\A +| +\\z", ""));
      }
      expected.add(rows.replace("\r\r\n", "\n").lines().count() + " lines");
      Layout layout =
          CsvFuzzer.head(new Bytes().add("a,b,c\n".getBytes(UTF_8)), List.of(column + 1 + ""), null)
              .layout();
      Slice key = new Slice();
      Chunks.View value =
          (records, record) ->
              layout.newKeyFinder(KeyPlan.AS_WRITTEN.forInput()).find(records, record, key)
                      == Found.KEY
                  ? Chunks.text(key)
                  : "";
      assertThat(Chunks.split(layout, rows.getBytes(UTF_8), 1 + random.nextInt(40), value))
          .as(rows)
          .isEqualTo(expected);
    }
  }

  private String cell() {
    return random.nextBoolean()
        ? pieces(4, "a", "b\"", " ")
        : "\"" + pieces(6, "a", ",", "\"\"", "\n", "\r\n", " ") + "\"";
  }

  private byte[] randomBytes(int most, String... pieces) {
    return ((char) random.nextInt(256) + pieces(most, pieces)).getBytes(ISO_8859_1);
  }

  private String pieces(int most, String... pieces) {
    return random
        .ints(random.nextInt(most), 0, pieces.length)
        .mapToObj(i -> pieces[i])
        .collect(Collectors.joining());
  }
}
