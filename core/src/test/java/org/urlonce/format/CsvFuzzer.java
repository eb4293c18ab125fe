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
   * The first byte chooses the key, the escape and the size of the chunks, which must not change
   * the result.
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
                  .get(data[0] & 3),
              data[0] < 0 ? '\\' : null);
    } catch (UrlOnceException noSuchColumn) {
      return;
    }
    byte[] rows = Arrays.copyOfRange(whole.array(), head.length(), whole.length());
    KeyFinder finder = head.layout().newKeyFinder();
    Slice key = new Slice();
    Chunks.View view =
        (records, record) ->
            Chunks.text(records.text(record, key))
                + (finder.find(records, record, key) == KeyFinder.Found.KEY
                    ? " has " + Chunks.text(key)
                    : "");
    List<String> atOnce = Chunks.split(head.layout(), rows, rows.length + 1, view);
    assertThat(Chunks.split(head.layout(), rows, 1 + (data[0] >> 2 & 31), view)).isEqualTo(atOnce);
    assertThat(atOnce)
        .endsWith(Lines.count(whole.array(), 0, whole.length()) - head.lines() + " lines");
  }

  /** Reads the head from an input that comes a few bytes at a time. */
  static Head head(Bytes whole, List<String> keys, Character escape)
      throws IOException, BadRecordException {
    Bytes sofar = new Bytes();
    Lookahead input =
        new Lookahead() {
          @Override
          public Bytes bytes() {
            return sofar;
          }

          @Override
          public boolean isWhole() {
            return sofar.length() == whole.length();
          }

          @Override
          public void fill(int length) {
            more();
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
    Parsing parsing =
        new Parsing(
            List.of(), null, keys, null, List.of(), null, escape, false, true, UrlRules.BYTES);
    return new TableHead("t.csv", Format.CSV, parsing, input).read(false, false);
  }
}
