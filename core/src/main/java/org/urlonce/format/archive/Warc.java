package org.urlonce.format.archive;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Extractor;
import org.urlonce.format.LineStream;
import org.urlonce.work.Budget;
import org.urlonce.work.Workers;

/**
 * Takes the target of each record out of a WARC, WET or WAT file (ISO 28500). Neighbouring records
 * with one target, such as a request and its response, give one line.
 *
 * <pre>
 * record = WARC/1.1, header lines, an empty line, Content-Length bytes, two line ends
 * </pre>
 *
 * A target is kept as bytes. Decoding it could make different targets equal if they are not UTF-8.
 */
public record Warc() implements Extractor {
  private static final int COPIES_OF_A_LINE = 8;

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget) {
    return new Targets(content, budget.bytes() / COPIES_OF_A_LINE);
  }

  private static final class Targets extends LineStream {
    private static final byte[] VERSION = "WARC/".getBytes(US_ASCII);
    private static final int MOST_DIGITS = 18;

    private final InputStream content;
    private final long longestLine;
    private final Slice unread = Slice.of(new byte[64 << 10]);
    private final Bytes joined = new Bytes();
    private final Slice line = new Slice();
    private final Slice part = new Slice();
    private final Field length = new Field("content-length");
    private final Field target = new Field("warc-target-uri");
    private final Bytes previous = new Bytes();
    private long records;

    /** One of the two header fields that we read, with its name in lower case. */
    private static final class Field {
      final String name;
      final Bytes value = new Bytes();
      boolean isThere;

      Field(String name) {
        this.name = name;
      }

      boolean isCalled(Slice text) {
        boolean same = text.length() == name.length();
        for (int i = 0; same && i < name.length(); i++) {
          same = Character.toLowerCase(text.array[text.from + i]) == name.charAt(i);
        }
        return same;
      }

      void clear() {
        value.clear();
        isThere = false;
      }
    }

    Targets(InputStream content, long longestLine) {
      this.content = content;
      this.longestLine = longestLine;
      unread.to = 0;
    }

    @Override
    protected boolean addLines(Bytes out) throws IOException {
      while (out.length() == 0 && nextRecord()) {
        readFields();
        if (length.value.length() > MOST_DIGITS || !isNumber(part.set(length.value))) {
          throw damaged("has no Content-Length");
        }
        skipBlock(Long.parseLong(part.toLatin1()));
        // Version 1.0 of the standard showed a target in angle brackets, and wget wrote it so.
        part.set(target.value);
        if (part.length() > 1 && part.array[0] == '<' && part.array[part.to - 1] == '>') {
          part.set(part.array, 1, part.to - 1);
        }
        if (!part.isEmpty() && !part.sameBytes(line.set(previous))) {
          out.add(KeyText.of(part.toArray())).add('\n');
          previous.clear().add(part);
        }
      }
      return out.length() > 0;
    }

    /** Reads the end of the last record, and the first line of the next if there is one. */
    private boolean nextRecord() throws IOException {
      int emptyLines = 0;
      for (; hasMore(); emptyLines++) {
        readLine();
        if (isVersion()) {
          records++;
          return true;
        } else if (!line.isEmpty() && (records > 0 || line.trim().array[line.from] != '#')) {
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

    private boolean isVersion() {
      int dot = line.find('.');
      return line.startsWith(VERSION)
          && dot < line.to
          && isNumber(part.set(line.array, line.from + VERSION.length, dot))
          && isNumber(part.set(line.array, dot + 1, line.to));
    }

    private static boolean isNumber(Slice text) {
      int at = text.from;
      while (at < text.to && text.array[at] >= '0' && text.array[at] <= '9') {
        at++;
      }
      return at == text.to && !text.isEmpty();
    }

    private void readFields() throws IOException {
      length.clear();
      target.clear();
      Field field = null;
      for (readLine(); !line.isEmpty(); readLine()) {
        // A line that starts with white space continues the previous field.
        if (line.array[line.from] != ' ' && line.array[line.from] != '\t') {
          field = takeName();
        }
        if (field != null) {
          checkLength(field.value.add(line.trim()).length());
        }
      }
    }

    /**
     * Takes the name off a header line. Returns the field of that name, or null if we ignore it.
     */
    private @Nullable Field takeName() throws IOException {
      int colon = line.find(':');
      if (colon == line.to) {
        throw damaged("has a header line with no colon");
      }
      part.set(line.array, line.from, colon).trim();
      line.from = colon + 1;
      Field field = length.isCalled(part) ? length : target.isCalled(part) ? target : null;
      if (field != null && field.isThere) {
        throw damaged("has two of " + field.name);
      } else if (field != null) {
        field.isThere = true;
      }
      return field;
    }

    /** Moves to the next line, less the white space at its end. */
    private void readLine() throws IOException {
      requireMore();
      int end = unread.find('\n');
      for (joined.clear(); end == unread.to; end = unread.find('\n')) {
        checkLength(joined.add(unread).length());
        unread.from = end;
        requireMore();
      }
      line.set(unread.array, unread.from, end);
      unread.from = end + 1;
      checkLength(joined.length() + line.length());
      if (joined.length() > 0) {
        line.set(joined.add(line));
      }
      while (!line.isEmpty() && Character.isWhitespace(line.array[line.to - 1] & 0xFF)) {
        line.to--;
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
