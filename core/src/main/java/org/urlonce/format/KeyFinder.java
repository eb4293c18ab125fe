package org.urlonce.format;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.url.UrlKeys;

/**
 * Finds the keys of records, for one thread.
 *
 * <p>The parts of a compound key are joined by tabs. A part never starts with a space, so a tab
 * inside a part is told from those by a space after it.
 */
public final class KeyFinder {
  private final @Nullable Values values;
  private final boolean lenient;
  private final Slice[] parts;
  private final UrlKeys urls;
  private final Bytes joined = new Bytes();

  /**
   * Finds keys of so many parts. With none, the key is the whole record, which {@code values} may
   * still check.
   */
  KeyFinder(@Nullable Values values, int parts, UrlRules rules, boolean lenient) {
    this.values = values;
    this.lenient = lenient;
    this.parts = Stream.generate(Slice::new).limit(parts).toArray(Slice[]::new);
    this.urls = new UrlKeys(rules);
  }

  /** Adds a compound key as users see it. */
  public static void addPrintable(Slice key, Bytes out) {
    for (int at = key.from; at < key.to; at++) {
      out.add(key.array[at]);
      at += key.array[at] == '\t' && at + 1 < key.to && key.array[at + 1] == ' ' ? 1 : 0;
    }
  }

  /** Points the slice at a record's key until the next call, or returns false if it has none. */
  public boolean find(Records records, int record, Slice key) throws BadRecordException {
    records.text(record, key);
    if (values != null && (records.isBroken(record) || !findParts(values, key))) {
      return false;
    }
    if (parts.length > 1) {
      key.set(join());
    } else {
      urls.rewrite(parts.length == 1 ? key.set(parts[0]) : key);
    }
    return true;
  }

  private boolean findParts(Values values, Slice record) throws BadRecordException {
    try {
      values.find(record, parts);
    } catch (BadRecordException e) {
      if (lenient) {
        return false;
      }
      throw e;
    }
    for (Slice part : parts) {
      if (part.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private Bytes join() {
    joined.clear();
    for (Slice part : parts) {
      urls.rewrite(part);
      joined.ensure(part.length() + 1);
      for (int tab; (tab = part.find('\t')) < part.to; part.from = tab + 1) {
        joined.add(part.array, part.from, tab + 1).add(' ');
      }
      joined.add(part).add('\t');
    }
    joined.setLength(joined.length() - 1);
    return joined;
  }
}
