package org.urlonce.format;

import org.urlonce.Format;
import org.urlonce.KeyText;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.url.UrlKeys;

/**
 * The layout of a plain list, whose lines may be URLs or keys in their {@link KeyText}. A line that
 * can be read both ways is two records, and so stands for both keys.
 *
 * @param format lines or raw
 * @param rules when two URLs are the same
 * @param parts how many parts the job's keys have, or {@link #ANY}
 */
record PrintedKeys(Format format, UrlRules rules, int parts) implements Layout {
  /** A store does not say whether its keys are compound. */
  static final int ANY = 0;

  @Override
  public Splitter newSplitter() {
    return new LineSplitter(format, null) {
      @Override
      public void split(Records records) {
        super.split(records);
        Slice line = new Slice();
        for (int record = 0, lines = records.count(); record < lines; record++) {
          // In a store's list, a tab may join the parts of a key, or be a stray byte in one URL.
          if (mayBeEscaped(records.text(record, line))
              || (parts == ANY && line.find('\t') < line.to)) {
            records.addAgain(record);
          }
        }
      }
    };
  }

  @Override
  public KeyFinder newKeyFinder() {
    UrlKeys urls = new UrlKeys(rules);
    Bytes joined = new Bytes();
    return new KeyFinder() {
      @Override
      public Found find(Records records, int record, Slice key) {
        records.text(record, key);
        if (parts > 1 && key.find('\t') == key.to) {
          return Found.RECORD;
        }
        boolean again = records.isAgain(record);
        if (parts != 1 && (!again || mayBeEscaped(key))) {
          key.set(rewriteParts(key, urls, joined.clear()));
        } else {
          urls.rewrite(key);
        }
        if (again) {
          key.set(Slice.of(KeyText.unescaped(key.toArray())));
        }
        return Found.KEY;
      }

      @Override
      public String describe(Slice record) {
        return "; a plain list needs the parts of a compound key joined by tabs";
      }
    };
  }

  private static boolean mayBeEscaped(Slice line) {
    for (int at = line.from; (at = Words.find(line.array, at, line.to, '%', '%')) < line.to; at++) {
      if (at == line.from || (at + 2 < line.to && line.array[at + 1] == '0')) {
        return true;
      }
    }
    return false;
  }

  private static Bytes rewriteParts(Slice line, UrlKeys urls, Bytes out) {
    Slice part = new Slice();
    int start = line.from;
    for (int at = start; at < line.to; at++) {
      if (line.array[at] == '\t' && line.array[at + 1] != ' ') {
        urls.rewrite(part.set(line.array, start, at));
        out.add(part).add('\t');
        start = at + 1;
      }
    }
    urls.rewrite(part.set(line.array, start, line.to));
    return out.add(part);
  }
}
