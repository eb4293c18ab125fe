package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Chunks;
import org.urlonce.format.Extractor;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;
import org.urlonce.format.extract.JsonUrls;
import org.urlonce.format.extract.MarkupUrls;
import org.urlonce.format.extract.RecordUrls;
import org.urlonce.format.extract.UrlFinder;
import org.urlonce.format.table.TableHead;
import org.urlonce.format.workbook.WorkbookUrls;
import org.urlonce.work.Budget;

/**
 * What must hold for any bytes as a text, a table, JSON or a part of a workbook. Jazzer calls it,
 * and so does a property test.
 */
public final class ExtractFuzzer {
  private static final String[] BOOK =
      new Workbooks()
          .sheet("url|<c s='1'><v>4</v></c>", "https://a/")
          .link("A1", "https://b/", "c")
          .files();

  private ExtractFuzzer() {}

  /** The first byte chooses the format in which the other bytes are read. */
  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    if (data.length == 0) {
      return;
    }
    byte[] content = Arrays.copyOfRange(data, 1, data.length);
    int kind = data[0] & 15;
    try {
      check(
          kind == 0
              ? inText(content)
              : kind < 4
                  ? read(kind == 1 ? new JsonUrls(true) : records(kind, content), content)
                  : read(new WorkbookUrls(".", ""), kind == 4 ? content : workbook(kind, content)));
    } catch (IOException | BadRecordException refusal) {
      if (String.valueOf(refusal.getMessage()).matches("(?s)null|.*\n.*")) {
        throw new AssertionError("no clear message", refusal);
      }
    }
  }

  private static void check(String urls) {
    if (!urls.matches("([^\n\r]*[.:][^\n\r]*+\n)*+")) {
      throw new AssertionError("a line is no URL: " + urls);
    }
  }

  private static String inText(byte[] content) {
    StringBuilder urls = new StringBuilder();
    new UrlFinder(url -> urls.append(url.toLatin1()).append('\n')).inCell(Slice.of(content));
    return urls.toString();
  }

  private static Extractor records(int kind, byte[] content)
      throws IOException, BadRecordException {
    return kind == 2
        ? content.length % 2 == 0
            ? new MarkupUrls()
            : new RecordUrls(new Head(Layout.ofLines()), RecordUrls.Kind.MARKDOWN)
        : new RecordUrls(
            new TableHead(
                    "",
                    Format.CSV,
                    Chunks.lenient(List.of(), null),
                    Chunks.start(new Bytes().add(content)))
                .read(false, false),
            RecordUrls.Kind.CELL);
  }

  private static byte[] workbook(int kind, byte[] part) throws IOException {
    String[] files = BOOK.clone();
    files[kind % (files.length / 2) * 2 + 1] = new String(part, ISO_8859_1);
    return Workbooks.zip(files);
  }

  private static String read(Extractor extractor, byte[] content) throws IOException {
    try (InputStream lines =
        extractor.lines(
            new ByteArrayInputStream(content),
            () -> RandomFile.of(content),
            new Budget(10 << 20, 1))) {
      return new String(lines.readAllBytes(), ISO_8859_1);
    }
  }
}
