package org.urlonce.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.urlonce.Format;
import org.urlonce.Parsing;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** What must hold for any bytes as CSV. Jazzer calls it, and so does a property test. */
public final class CsvFuzzer {
  private CsvFuzzer() {}

  /**
   * The first byte chooses the key and the size of the chunks, which must not change the result.
   */
  public static void fuzzerTestOneInput(byte[] data) throws IOException, BadRecordException {
    if (data.length == 0) {
      return;
    }
    Bytes whole = new Bytes().add(data, 1, data.length).add('\n');
    Head head;
    try {
      head =
          head(
              whole,
              List.of(List.<String>of(), List.of("1"), List.of("2", "1"), List.of("a"))
                  .get(data[0] & 3));
    } catch (UrlOnceException noSuchColumn) {
      return;
    }
    byte[] rows = Arrays.copyOfRange(whole.array(), head.length(), whole.length());
    KeyFinder finder = head.layout().newKeyFinder();
    Slice key = new Slice();
    Chunks.View view =
        (records, record) ->
            Chunks.text(records.text(record, key))
                + (finder.find(records, record, key) ? " has " + Chunks.text(key) : "");
    List<String> atOnce = Chunks.split(head.layout(), rows, rows.length + 1, view);
    assertThat(Chunks.split(head.layout(), rows, 1 + (data[0] >> 2 & 63), view)).isEqualTo(atOnce);
    assertThat(atOnce)
        .endsWith(Lines.count(whole.array(), 0, whole.length()) - head.lines() + " lines");
  }

  /** Reads the head from an input that comes a few bytes at a time. */
  static Head head(Bytes whole, List<String> keys) throws IOException, BadRecordException {
    Bytes sofar = new Bytes();
    Lookahead input =
        new Lookahead() {
          @Override
          public Bytes bytes() {
            return sofar;
          }

          @Override
          public boolean more() {
            int before = sofar.length();
            return sofar
                    .add(whole.array(), before, Math.min(whole.length(), 2 * before + 3))
                    .length()
                > before;
          }
        };
    return Head.read(
        "t.csv",
        Format.CSV,
        new Parsing(null, keys, null, false, true, UrlRules.BYTES),
        false,
        false,
        input);
  }
}
