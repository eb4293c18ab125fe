package org.urlonce.format.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Chunks;
import org.urlonce.format.Head;
import org.urlonce.format.Lines;

/** What must hold for any bytes as CSV. Jazzer calls it, and so does a property test. */
public final class CsvFuzzer {
  private CsvFuzzer() {}

  /**
   * The first byte chooses the key, the escape and the size of the chunks. That size must not
   * change the result.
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
    List<String> atOnce = keys(head, rows, rows.length + 1);
    assertThat(keys(head, rows, 1 + (data[0] >> 2 & 31))).isEqualTo(atOnce);
    if (!atOnce.isEmpty()) {
      assertThat(atOnce)
          .endsWith(Lines.count(whole.array(), 0, whole.length()) - head.lines() + " lines");
    }
  }

  /** The rows' keys. There are none if the rows are refused as perhaps being one URL a line. */
  private static List<String> keys(Head head, byte[] rows, int chunkBytes) {
    try {
      return Chunks.keys(head.layout(), rows, chunkBytes);
    } catch (BadRecordException e) {
      assertThat(e).hasMessageContaining("one URL a line");
      return List.of();
    }
  }

  /** Reads the head from an input that comes a few bytes at a time. */
  static Head head(Bytes whole, List<String> keys, Character escape)
      throws IOException, BadRecordException {
    return new TableHead("t.csv", Format.CSV, Chunks.lenient(keys, escape), Chunks.start(whole))
        .read(false, false);
  }
}
