package org.urlonce.format;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.Parsing;
import org.urlonce.UrlRules;
import org.urlonce.url.UrlKeys;

/** What must be known of one input to read its records. Its first lines tell: see {@link Head}. */
public interface Layout extends Serializable {
  Format format();

  Splitter newSplitter();

  /** A finder of keys, or null if each record's text is its key. */
  @Nullable KeyFinder newKeyFinder();

  /** The line end for a last record that has none. */
  default String lineEnd() {
    return "\n";
  }

  /** The {@code lines} and {@code raw} formats. */
  record Plain(Format format, UrlRules rules) implements Layout {
    @Override
    public Splitter newSplitter() {
      return new LineSplitter(format, null);
    }

    @Override
    public @Nullable KeyFinder newKeyFinder() {
      if (!rules.normalize()) {
        return null;
      }
      UrlKeys urls = new UrlKeys(rules);
      return (records, record, key) -> {
        urls.rewrite(records.text(record, key));
        return KeyFinder.Found.KEY;
      };
    }
  }

  /** JSON Lines. */
  record Json(Parsing parsing, String firstLineEnd) implements Layout {
    @Override
    public Format format() {
      return Format.JSONL;
    }

    @Override
    public Splitter newSplitter() {
      return new LineSplitter(Format.JSONL, null);
    }

    @Override
    public KeyFinder newKeyFinder() {
      List<String> paths = parsing.keys();
      return new FieldKeys(new JsonValues(paths), paths.size(), parsing);
    }

    @Override
    public String lineEnd() {
      return firstLineEnd;
    }
  }
}
