package org.urlonce.format;

import java.util.List;
import org.urlonce.Format;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.key.Found;
import org.urlonce.key.KeySteps;

/**
 * The layout of a plain list, or of a plain file of keys to forget. A line may be a URL, or a key
 * in its printed form: see {@link KeyText}. A line that can be read both ways becomes two records,
 * and so stands for both keys.
 *
 * @param format lines or raw
 * @param parts how many parts the job's keys have, or {@link #ANY}
 */
public record PrintedKeys(Format format, int parts) implements Layout {
  /** Any number of parts. This is for a store, which does not say whether its keys are compound. */
  public static final int ANY = 0;

  /**
   * The further readings of an odd line among a store's keys. Such a key may be any bytes, and a
   * tab in it may join two parts or be a stray byte in one URL.
   */
  private enum Reading {
    ONE_URL,
    AS_IT_IS,
    UNESCAPED
  }

  private static final List<Reading> READINGS = List.of(Reading.values());

  @Override
  public Splitter newSplitter() {
    return new LineSplitter(format, null) {
      @Override
      public void split(Records records) {
        super.split(records);
        if (parts == ANY) {
          addOddLines(records);
          return;
        }
        Slice line = new Slice();
        Bytes text = records.bytes();
        // One search passes over many lines that have no percent sign.
        for (int record = 0, lines = records.count(), percent = -1; record < lines; record++) {
          if (percent < records.start(record)) {
            percent = Words.find(text.array(), records.start(record), text.length(), '%', '%');
          }
          if (percent < records.end(record) && mayBeEscaped(records.text(record, line))) {
            records.addAgain(line.from, line.to);
          }
        }
      }
    };
  }

  /** Adds each odd line, with its white space, once for each {@link Reading}. */
  private void addOddLines(Records records) {
    byte[] bytes = records.bytes().array();
    int length = records.bytes().length();
    Slice line = new Slice();
    boolean hasEmpty = false;
    for (int start = 0, end; start < length; start = Lines.after(bytes, end, length)) {
      end = Words.find(bytes, start, length, '\n', format == Format.RAW ? '\n' : '\r');
      line.set(bytes, start, end);
      boolean isOdd =
          line.isEmpty()
              ? !hasEmpty
              : mayBeEscaped(line) || line.find('\t') < end || line.trim().length() < end - start;
      for (int reading = 0; isOdd && reading < READINGS.size(); reading++) {
        records.addAgain(start, end);
      }
      hasEmpty |= start == end;
    }
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    Bytes joined = new Bytes();
    return new KeyFinder() {
      @Override
      public Found find(Records records, int record, Slice key) {
        boolean again = records.isAgain(record);
        records.text(record, key);
        if (again && parts == ANY) {
          return read(READINGS.get((records.count() - record) % READINGS.size()), key, steps);
        } else if (parts != 1 && withEmptyParts(key).find('\t') == key.to && parts > 1) {
          return Found.RECORD;
        }
        Found found = parts != 1 ? makeParts(key, steps, joined.clear()) : steps.ofLine(key);
        return again ? unescape(key, found) : found;
      }

      @Override
      public String describe(Slice record) {
        return "; a plain list needs the parts of a compound key joined by tabs";
      }
    };
  }

  private Found read(Reading reading, Slice line, KeySteps steps) {
    return switch (reading) {
      case ONE_URL -> steps.ofLine(format == Format.RAW ? line : line.trim());
      case AS_IT_IS -> Found.KEY;
      case UNESCAPED -> unescape(line, Found.KEY);
    };
  }

  private static Found unescape(Slice key, Found found) {
    key.set(Slice.of(KeyText.unescaped(key.toArray())));
    return found;
  }

  /** Extends a line over the tabs that were trimmed off its end. Each starts an empty part. */
  private static Slice withEmptyParts(Slice line) {
    while (line.array[line.to] == '\t') {
      line.to++;
    }
    return line;
  }

  private static boolean mayBeEscaped(Slice line) {
    for (int at = line.from; (at = Words.find(line.array, at, line.to, '%', '%')) < line.to; at++) {
      if (at == line.from || (at + 2 < line.to && line.array[at + 1] == '0')) {
        return true;
      }
    }
    return false;
  }

  /** Makes a key of the tab-separated parts of a line, and points {@code line} at that key. */
  private Found makeParts(Slice line, KeySteps steps, Bytes out) {
    Slice part = new Slice();
    Found found = Found.KEY;
    for (int at = line.from, start = at, count = 0; at <= line.to; at++) {
      if (at == line.to || (line.array[at] == '\t' && line.array[at + 1] != ' ')) {
        part.set(line.array, start, at);
        if (count++ == 0) {
          found = steps.first(part);
        } else if (parts == ANY || count <= parts || !part.isEmpty()) {
          steps.further(part);
          out.add('\t');
        }
        out.add(part);
        start = at + 1;
      }
    }
    line.set(out);
    return found;
  }
}
