package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** Cuts and splits bytes as the reader does, in chunks of any size. */
final class Chunks {
  private Chunks() {}

  /** What is seen of each record. */
  interface View {
    String of(Records records, int record) throws BadRecordException;
  }

  /** The view of each record of a text that ends with a line end, and then the number of lines. */
  static List<String> split(Layout layout, byte[] text, int chunkBytes, View view)
      throws BadRecordException {
    List<String> seen = new ArrayList<>();
    Splitter splitter = layout.newSplitter();
    Records records = new Records();
    int lines = 0;
    for (int at = 0, cut; at < text.length; at += cut) {
      Bytes bytes = records.bytes();
      int wanted = chunkBytes;
      do {
        bytes.clear().add(text, at, Math.min(text.length, at + wanted)).ensure(Records.PADDING);
        cut = splitter.cut(bytes.array(), bytes.length(), chunkBytes, at + wanted > text.length);
        if (cut == 0 && at + wanted > text.length) {
          throw new AssertionError("the last record was not cut");
        }
        wanted += 1 + wanted / 2;
      } while (cut == 0);
      bytes.setLength(cut);
      splitter.split(records);
      lines += records.lines();
      for (int record = 0; record < records.count(); record++) {
        seen.add(view.of(records, record));
      }
    }
    seen.add(lines + " lines");
    return seen;
  }

  static String text(Slice slice) {
    return new String(slice.toArray(), ISO_8859_1);
  }
}
