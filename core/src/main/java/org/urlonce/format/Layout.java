package org.urlonce.format;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.Parsing;
import org.urlonce.UrlRules;

/** What must be known of one input to read its records. Its first lines tell: see {@link Head}. */
public sealed interface Layout permits Layout.Plain, Layout.Json, Layout.KeyList, Table {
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
      return rules.normalize() ? new KeyFinder(null, 0, rules, false) : null;
    }
  }

  /** JSON Lines. */
  record Json(Parsing parsing, String firstLineEnd) implements Layout {
    @Override
    public Splitter newSplitter() {
      return new LineSplitter(Format.JSONL, null);
    }

    @Override
    public KeyFinder newKeyFinder() {
      List<String> paths = parsing.keys();
      return new KeyFinder(new JsonValues(paths), paths.size(), parsing.rules(), parsing.lenient());
    }

    @Override
    public String lineEnd() {
      return firstLineEnd;
    }
  }

  /** Finished keys, each after its length, that one method hands to the next. */
  record KeyList() implements Layout {
    @Override
    public Splitter newSplitter() {
      return new KeyListSplitter();
    }

    @Override
    public @Nullable KeyFinder newKeyFinder() {
      return null;
    }
  }
}
