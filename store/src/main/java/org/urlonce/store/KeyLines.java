package org.urlonce.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.DateTimeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.urlonce.KeyText;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Slice;
import org.urlonce.settings.StoreHooks;

/**
 * Keys as the lines of an export.
 *
 * <pre>
 * line = the {@link KeyText} of a key. With times, then a tab and when it was first seen,
 *        and a tab and "escaped" if that text is not the key itself.
 * </pre>
 */
final class KeyLines {
  /**
   * The longest key that a job with 1G of memory allows. A longer line might not fit the least
   * memory.
   */
  private static final int LONGEST_LINE = 4 << 20;

  private static final String ESCAPED = "\tescaped";

  /** The clocks of two machines may differ by this much, so such a time is not in the future. */
  private static final long CLOCK_SLACK_MILLIS = 60_000;

  private final InputStream in;
  private final String name;
  private final byte[] buffer = new byte[64 << 10];
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private int at;
  private int end;
  private long number;
  private String timeText = "";
  private @Nullable Stamp stamp;

  /** Reads lines from a stream. {@code name} is what error messages call the stream. */
  KeyLines(InputStream in, String name) {
    this.in = in;
    this.name = name;
  }

  static OutputStream buffered(OutputStream out) {
    return new BufferedOutputStream(out, 1 << 16);
  }

  static void write(Slice key, @Nullable Stamp stamp, OutputStream out) throws IOException {
    byte[] text = KeyText.of(key.toArray());
    out.write(text);
    if (stamp != null) {
      String mark = text.length == key.length() ? "" : ESCAPED;
      out.write(("\t" + StoreHooks.timeText(stamp.time()) + mark).getBytes(UTF_8));
    }
    out.write('\n');
  }

  /** Gives a visitor the key and time of each line that is not blank. */
  void forEach(Scan.Visitor visitor) throws IOException {
    while (readLine()) {
      String whole = line.toString(ISO_8859_1).stripTrailing();
      boolean isEscaped = whole.endsWith(ESCAPED);
      String text = isEscaped ? whole.substring(0, whole.length() - ESCAPED.length()) : whole;
      int tab = text.lastIndexOf('\t');
      if (!whole.isEmpty()) {
        Stamp time = stampOf(tab < 0 ? "" : text.substring(tab + 1));
        byte[] key = text.substring(0, tab).getBytes(ISO_8859_1);
        visitor.visit(Slice.of(isEscaped ? unescaped(key) : key), time);
      }
    }
  }

  private byte[] unescaped(byte[] text) throws UrlOnceException {
    byte[] key = KeyText.unescaped(text);
    if (key.length == text.length) {
      throw refusal("it ends with 'escaped', but its key is not escaped as seen export does it");
    }
    return key;
  }

  /** Parses a time. The keys of one run share a time, so the last result is kept and reused. */
  private Stamp stampOf(String text) throws UrlOnceException {
    if (stamp == null || !text.equals(timeText)) {
      try {
        stamp = Stamp.of(Instant.parse(text).toEpochMilli());
      } catch (DateTimeException | ArithmeticException e) {
        throw refusal("it does not end with a tab and a time, as those of seen export --times do");
      }
      timeText = text;
    }
    if (stamp.time() < 0) {
      throw refusal("its time is before 1970");
    } else if (stamp.time() > System.currentTimeMillis() + CLOCK_SLACK_MILLIS) {
      throw refusal("its time is in the future");
    }
    return stamp;
  }

  private boolean readLine() throws IOException {
    line.reset();
    number++;
    while (at < end || fill()) {
      int start = at;
      while (at < end && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      line.write(buffer, start, at - start);
      if (line.size() > LONGEST_LINE) {
        throw refusal("it is longer than the limit of " + new Size(LONGEST_LINE));
      } else if (at < end) {
        boolean isReturn = buffer[at++] == '\r';
        at += isReturn && (at < end || fill()) && buffer[at] == '\n' ? 1 : 0;
        return true;
      }
    }
    return line.size() > 0;
  }

  private boolean fill() throws IOException {
    try {
      end = in.read(buffer);
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
    at = 0;
    return end > 0;
  }

  private UrlOnceException refusal(String cause) {
    return new UrlOnceException(name + ":" + number + ": " + cause);
  }
}
