package org.urlonce.format;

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

  @Override
  public Splitter newSplitter() {
    return new LineSplitter(format, null) {
      @Override
      public void split(Records records) {
        super.split(records);
        Slice line = new Slice();
        for (int record = 0, lines = records.count(); record < lines; record++) {
          // Among a store's keys, a tab may join two parts, or be a stray byte in one URL.
          if (mayBeEscaped(records.text(record, line))
              || (parts == ANY && withEmptyParts(line).find('\t') < line.to)) {
            records.addAgain(record);
          }
        }
      }
    };
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    Bytes joined = new Bytes();
    return new KeyFinder() {
      @Override
      public Found find(Records records, int record, Slice key) {

        boolean again = records.isAgain(record);
        records.text(record, key);
        boolean hasParts = parts != 1 && (!again || mayBeEscaped(key));
        if (hasParts && withEmptyParts(key).find('\t') == key.to && parts > 1) {
          return Found.RECORD;
        }
        Found found = hasParts ? makeParts(key, steps, joined.clear()) : steps.ofLine(key);
        if (again) {
          key.set(Slice.of(KeyText.unescaped(key.toArray())));
        }
        return found;
      }

      @Override
      public String describe(Slice record) {
        return "; a plain list needs the parts of a compound key joined by tabs";
      }
    };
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
