package org.urlonce.format;

import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** Splits the formats in which a record is one line. */
public class LineSplitter implements Splitter {

  /** Multiplying by this gathers the high bit of each byte in the top byte. */
  private static final long GATHER = 0x0002040810204081L;

  private static final int BLOCK = 64;
  private static final int WINDOW = 32 * BLOCK;

  private final boolean raw;
  private final boolean trims;
  private final @Nullable Filler filler;
  private final Slice line = new Slice();
  private final int[] candidates = new int[WINDOW + 2];

  /** Recognises lines that are not empty but count as blank, such as rows of bare separators. */
  public interface Filler {
    boolean is(byte[] bytes, int from, int to);
  }

  public LineSplitter(Format format, @Nullable Filler filler) {
    this.raw = format == Format.RAW;
    this.trims = format == Format.LINES;
    this.filler = filler;
  }

  @Override
  public int cut(byte[] bytes, int length, int wanted, boolean last) {
    int limit = Math.min(length, wanted);
    for (int at = limit - 1; at >= 0; at--) {
      if (endsLine(bytes[at]) && Lines.isWholeEnd(bytes, at, length, last)) {
        return Lines.after(bytes, at, length);
      }
    }
    return nextStart(bytes, limit, length, last);
  }

  @Override
  public int guessStart(byte[] bytes, int length, boolean last) {
    return nextStart(bytes, 0, length, last);
  }

  private int nextStart(byte[] bytes, int from, int length, boolean last) {
    int end = Words.find(bytes, from, length, '\n', raw ? '\n' : '\r');
    return Lines.isWholeEnd(bytes, end, length, last) ? Lines.after(bytes, end, length) : 0;
  }

  @Override
  public void split(Records records) {
    records.clear();
    byte[] bytes = records.bytes().array();
    int length = records.bytes().length();
    int start = 0;
    for (int window = 0; window < length; window += WINDOW) {
      int found = findCandidates(bytes, window, Math.min(length, window + WINDOW));
      int next = filler == null ? records.addPlainLines(start, candidates, found, raw) : -1;
      start = next >= 0 ? next : addLines(records, start, found);
    }
    records.addLines(records.count() + records.blanks());
  }

  /**
   * Collects the offsets of the bytes that may be line ends, and returns their number. A block
   * seldom holds more than two, so two offsets are always stored, and counted only if they exist. A
   * loop would cause a branch misprediction on every line.
   */
  private int findCandidates(byte[] bytes, int from, int to) {
    int[] found = candidates;
    int count = 0;
    for (int at = from; at < to; at += BLOCK) {
      long bits =
          controls(bytes, at)
              | controls(bytes, at + 8) << 8
              | controls(bytes, at + 16) << 16
              | controls(bytes, at + 24) << 24
              | controls(bytes, at + 32) << 32
              | controls(bytes, at + 40) << 40
              | controls(bytes, at + 48) << 48
              | controls(bytes, at + 56) << 56;
      found[count] = at + Long.numberOfTrailingZeros(bits);
      count += (int) ((bits | -bits) >>> 63);
      bits &= bits - 1;
      found[count] = at + Long.numberOfTrailingZeros(bits);
      count += (int) ((bits | -bits) >>> 63);
      for (bits &= bits - 1; bits != 0; bits &= bits - 1) {
        found[count++] = at + Long.numberOfTrailingZeros(bits);
      }
    }
    return count;
  }

  /**
   * A bit for each of eight bytes, set if the byte is CR or lower. The bit of a byte that follows
   * such a byte may be set falsely.
   */
  private static long controls(byte[] bytes, int at) {
    return (Words.below(Words.getLong(bytes, at), '\r' + 1) * GATHER) >>> 56;
  }

  /** Adds the lines that end at the candidates, and returns where the next one starts. */
  private int addLines(Records records, int start, int found) {
    byte[] bytes = records.bytes().array();
    int length = records.bytes().length();
    for (int i = 0; i < found; i++) {
      int end = candidates[i];
      if (end < start || end >= length) {
        continue;
      }
      if (bytes[end] == '\n'
          && (raw || (filler == null && bytes[start] > ' ' && bytes[end - 1] > ' '))) {
        records.add(start, end);
        start = end + 1;
      } else if (endsLine(bytes[end])) {
        addWithCare(records, bytes, start, end);
        start = Lines.after(bytes, end, length);
      }
    }
    return start;
  }

  private void addWithCare(Records records, byte[] bytes, int lineStart, int end) {
    int start = Lines.afterMark(bytes, lineStart, end);
    if (line.set(bytes, start, end).trim().isEmpty()
        || (filler != null && filler.is(bytes, start, end))) {
      records.addBlank();
    } else if (trims) {
      records.add(line.from, line.to);
    } else {
      records.add(start, end);
    }
    if (start > lineStart || (trims && (line.length() < end - start || bytes[end] != '\n'))) {
      records.markGap();
    }
  }

  private boolean endsLine(byte c) {
    return c == '\n' || (c == '\r' && !raw);
  }
}
