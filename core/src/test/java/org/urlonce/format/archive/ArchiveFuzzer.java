package org.urlonce.format.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Chunks;
import org.urlonce.format.Extractor;
import org.urlonce.format.Head;
import org.urlonce.settings.Parsing;
import org.urlonce.work.Budget;

/**
 * What must hold for any bytes as a sitemap, WARC, CDX or CDXJ. Jazzer calls it, and so does a
 * property test.
 */
public final class ArchiveFuzzer {
  private static final List<List<String>> KEYS =
      List.of(List.of(), List.of("1"), List.of("url", "2"), List.of("digest"));

  private ArchiveFuzzer() {}

  /**
   * The first byte chooses the format, the key and the size of the pieces in which the rest comes.
   * That size must not change the result, which is records or a refusal.
   */
  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    if (data.length > 0) {
      assertThat(read(data, 1 + (data[0] >> 4 & 15))).isEqualTo(read(data, data.length + 1));
    }
  }

  private static Object read(byte[] data, int step) throws IOException {
    Bytes whole = new Bytes().add(data, 1, data.length);
    try {
      return switch (data[0] & 3) {
        case 0 -> extract(Sitemap.of(new Slice().set(whole).toLatin1(), false), whole, step);
        case 1 -> extract(new Warc(), whole, step);
        default -> index(data[0], whole.add('\n'), step);
      };
    } catch (IOException | BadRecordException e) {
      return "refused";
    }
  }

  private static String extract(Extractor extractor, Bytes whole, int step) throws IOException {
    InputStream pieces =
        new ByteArrayInputStream(whole.toArray()) {
          @Override
          public synchronized int read(byte[] into, int from, int count) {
            return super.read(into, from, Math.min(count, step));
          }
        };
    return new String(
        extractor.lines(pieces, null, new Budget(1 << 20, 1)).readAllBytes(), ISO_8859_1);
  }

  private static List<String> index(int choice, Bytes whole, int step)
      throws IOException, BadRecordException {
    Parsing parsing = Chunks.lenient(KEYS.get(choice >> 2 & 3), null);
    Head head =
        (choice & 1) == 0
            ? Cdx.head("a", parsing, Chunks.start(whole))
            : Cdxj.head(parsing, Chunks.start(whole));
    return Chunks.keys(
        head.layout(), Arrays.copyOfRange(whole.array(), head.length(), whole.length()), step);
  }
}
