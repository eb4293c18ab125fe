package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.urlonce.Format;
import org.urlonce.bytes.Slice;

/** What must hold for any bytes as lines. Jazzer calls it, and so does a property test. */
public final class LineFuzzer {
  private static final Pattern EDGES = Pattern.compile("\\A(\u00ef\u00bb\u00bf)*+[ \t]*|[ \t]+\\z");

  private LineFuzzer() {}

  /** The first byte chooses the format and the size of the chunks. */
  public static void fuzzerTestOneInput(byte[] data) throws BadRecordException {
    if (data.length == 0) {
      return;
    }
    boolean raw = data[0] < 0;
    String text = new String(data, 1, data.length - 1, ISO_8859_1) + "\n";
    List<String> lines =
        raw
            ? List.of(text.substring(0, text.length() - 1).split("\n", -1))
            : text.replaceAll("\r{1,3}\n|\r", "\n").lines().toList();
    List<String> expected =
        new ArrayList<>(
            raw
                ? lines
                : lines.stream()
                    .map(line -> EDGES.matcher(line).replaceAll(""))
                    .filter(line -> !line.isEmpty())
                    .toList());
    expected.add(lines.size() + " lines");
    Layout layout = new Layout.Plain(raw ? Format.RAW : Format.LINES);
    int size = data[0] & 0x7F;
    assertThat(
            Chunks.split(
                layout,
                text.getBytes(ISO_8859_1),
                1 + size * size / 4,
                (records, record) -> Chunks.text(records.text(record, new Slice()))))
        .isEqualTo(expected);
  }
}
