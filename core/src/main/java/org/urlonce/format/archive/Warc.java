package org.urlonce.format.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Extractor;
import org.urlonce.format.LineStream;
import org.urlonce.work.Workers;

/**
 * Takes the target of each record out of a WARC, WET or WAT file (ISO 28500). Neighbouring records
 * with one target, such as a request and its response, give one line.
 *
 * <pre>
 * record = WARC/1.1, header lines, an empty line, Content-Length bytes, two line ends
 * </pre>
 *
 * A target is kept as bytes. As text, all that are not UTF-8 could become the same.
 */
public record Warc() implements Extractor {
  private static final int COPIES_OF_A_LINE = 8;

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, long memory) {
    return new Targets(content, memory / COPIES_OF_A_LINE);
  }

  private static final class Targets extends LineStream {
    private static final Pattern VERSION = Pattern.compile("WARC/\\d+\\.\\d+");
    private static final Pattern LENGTH = Pattern.compile("\\d{1,18}");

    private final InputStream content;
    private final long longestLine;
    private final Slice unread = Slice.of(new byte[64 << 10]);
    private final Bytes line = new Bytes();
    private long records;
    private String previous = "";

    Targets(InputStream content, long longestLine) {
      this.content = content;
      this.longestLine = longestLine;
      unread.to = 0;
    }

    @Override
    protected boolean addLines(Bytes out) throws IOException {
      while (out.length() == 0 && nextRecord()) {
        Map<String, String> fields = readFields();
        String length = fields.getOrDefault("content-length", "");
        if (!LENGTH.matcher(length).matches()) {
          throw damaged("has no Content-Length");
        }
        skipBlock(Long.parseLong(length));
        // Version 1.0 of the standard showed a target in angle brackets, and wget wrote it so.
        String target = fields.getOrDefault("warc-target-uri", "");
        target =
            target.startsWith("<") && target.endsWith(">")
                ? target.substring(1, target.length() - 1)
                : target;
        if (!target.isEmpty() && !target.equals(previous)) {
          out.add(KeyText.of(target.getBytes(ISO_8859_1))).add('\n');
          previous = target;
        }
      }
      return out.length() > 0;
    }

    /** Reads the end of the last record, and the first line of the next if there is one. */
    private boolean nextRecord() throws IOException {
      int emptyLines = 0;
      for (; hasMore(); emptyLines++) {
        String text = readLine();
        if (VERSION.matcher(text).matches()) {
          records++;
          return true;
        } else if (!text.isBlank() && (records > 0 || !text.strip().startsWith("#"))) {
          throw records == 0
              ? new IOException("this is not a WARC file")
              : damaged("is not as long as it says");
        }
      }
      // Heritrix ends a record that has no content with one line end.
      if (records > 0 && emptyLines == 0) {
        throw damaged("has no end");
      }
      return false;
    }

    /** The two fields that matter, by their names in lower case. */
    private Map<String, String> readFields() throws IOException {
      Map<String, String> fields = new HashMap<>();
      String name = "";
      for (String text = readLine(); !text.isEmpty(); text = readLine()) {
        boolean continues = text.charAt(0) == ' ' || text.charAt(0) == '\t';
        int colon = continues ? -1 : text.indexOf(':');
        if (!continues && colon < 0) {
          throw damaged("has a header line with no colon");
        }
        name = continues ? name : text.substring(0, colon).trim().toLowerCase(Locale.ROOT);
        if (name.equals("content-length") || name.equals("warc-target-uri")) {
          String before = fields.getOrDefault(name, "");
          if (!continues && fields.containsKey(name)) {
            throw damaged("has two of " + name);
          }
          checkLength(before.length() + text.length());
          fields.put(name, before + text.substring(colon + 1).trim());
        }
      }
      return fields;
    }

    private String readLine() throws IOException {
      for (line.clear(); ; unread.from = unread.to) {
        requireMore();
        int end = unread.find('\n');
        checkLength(line.add(unread.array, unread.from, end).length());
        if (end < unread.to) {
          unread.from = end + 1;
          return new Slice().set(line).toLatin1().stripTrailing();
        }
      }
    }

    private void skipBlock(long bytes) throws IOException {
      for (long left = bytes; left > 0; ) {
        requireMore();
        int step = (int) Math.min(left, unread.length());
        unread.from += step;
        left -= step;
      }
    }

    private boolean hasMore() throws IOException {
      if (unread.isEmpty()) {
        Workers.checkInterrupt();
        unread.set(unread.array, 0, Math.max(0, content.read(unread.array)));
      }
      return !unread.isEmpty();
    }

    private void requireMore() throws IOException {
      if (!hasMore()) {
        throw damaged("has no end");
      }
    }

    private void checkLength(int length) throws IOException {
      if (length > longestLine) {
        throw damaged("has a header line of over " + longestLine + " bytes");
      }
    }

    private IOException damaged(String fault) {
      return new IOException(
          "this WARC file is cut short or damaged: record " + Math.max(1, records) + " " + fault);
    }
  }
}
