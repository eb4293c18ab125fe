package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.key.Found;
import org.urlonce.key.KeyPlan;
import org.urlonce.settings.Fields;
import org.urlonce.settings.Parsing;

/** Cuts and splits bytes as the reader does, in chunks of any size. */
public final class Chunks {
  private Chunks() {}

  /** Turns a record into the text that a test compares. */
  public interface View {
    String of(Records records, int record) throws BadRecordException;
  }

  /**
   * Splits a text, which must end with a line end. Returns the view of each record, followed by the
   * number of lines.
   */
  public static List<String> split(Layout layout, byte[] text, int chunkBytes, View view)
      throws BadRecordException {
    List<String> seen = new ArrayList<>();
    Splitter splitter = layout.newSplitter();
    Records records = new Records();
    int lines = 0;
    for (int at = 0, cut; at < text.length; at += cut) {
      Bytes bytes = records.bytes();
      int wanted = chunkBytes;
      do {
        bytes.clear().add(text, at, Math.min(text.length, at + wanted)).ensure(Records.PADDING);
        cut = splitter.cut(bytes.array(), bytes.length(), chunkBytes, at + wanted > text.length);
        if (cut == 0 && at + wanted > text.length) {
          throw new AssertionError("the last record was not cut");
        }
        wanted += 1 + wanted / 2;
      } while (cut == 0);
      bytes.setLength(cut);
      splitter.split(records);
      lines += records.lines();
      List<String> views = views(records, view);
      Records again = new Records();
      again.bytes().add(bytes).ensure(Records.PADDING);
      again.readBounds(new Slice().set(records.writeBounds(new Bytes())));
      if (!views(again, view).equals(views) || !figures(again).equals(figures(records))) {
        throw new AssertionError("the bounds give other records than the split did");
      }
      seen.addAll(views);
    }
    seen.add(lines + " lines");
    return seen;
  }

  private static List<String> views(Records records, View view) throws BadRecordException {
    List<String> views = new ArrayList<>();
    for (int record = 0; record < records.count(); record++) {
      views.add(view.of(records, record));
    }
    return views;
  }

  private static List<Object> figures(Records records) {
    return List.of(records.blanks(), records.lines(), records.isDense());
  }

  /** Each record with its key, if it has one. */
  public static List<String> keys(Layout layout, byte[] text, int chunkBytes)
      throws BadRecordException {
    KeyFinder finder = layout.newKeyFinder(KeyPlan.AS_WRITTEN.forInput());
    Slice key = new Slice();
    return split(
        layout,
        text,
        chunkBytes,
        (records, record) ->
            text(records.text(record, key))
                + (finder.find(records, record, key) == Found.KEY ? " has " + text(key) : ""));
  }

  public static Parsing lenient(List<String> keys, Character escape) {
    return new Parsing(
        List.of(),
        null,
        keys,
        Fields.NONE,
        null,
        List.of(),
        null,
        escape,
        false,
        true,
        false,
        UrlRules.BYTES);
  }

  /** An input that comes a few bytes at a time. */
  public static Prefix start(Bytes whole) {
    Bytes sofar = new Bytes();
    return new Prefix(
        new Lookahead() {
          @Override
          public Bytes bytes() {
            return sofar;
          }

          @Override
          public boolean more() {
            int before = sofar.length();
            return sofar
                    .add(whole.array(), before, Math.min(whole.length(), 2 * before + 3))
                    .length()
                > before;
          }
        });
  }

  public static String text(Slice slice) {
    return new String(slice.toArray(), ISO_8859_1);
  }
}
