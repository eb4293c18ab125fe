package org.urlonce.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Verdict;
import org.urlonce.format.Layout;
import org.urlonce.format.Lines;
import org.urlonce.format.Rendering;
import org.urlonce.key.Decimals;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.settings.Writing;

/** Says how records and headers are written as text. */
public final class Renderer {
  /** An estimate of the bytes that are written around an added key. */
  private static final int ADDED_BYTES = 32;

  private final boolean counts;
  private final List<String> sums;
  private final boolean printsKey;
  private final boolean addsKey;
  private final Supplier<Layout> inputs;
  private final List<String> addedColumns;

  private Renderer(
      boolean counts,
      List<String> sums,
      boolean printsKey,
      boolean addsKey,
      Supplier<Layout> inputs) {
    this.addsKey = addsKey;
    this.counts = counts;
    this.sums = sums;
    this.printsKey = printsKey;
    this.inputs = inputs;
    this.addedColumns = new ArrayList<>(counts ? List.of("count") : List.of());
    sums.forEach(field -> addedColumns.add("sum_" + field));
    addedColumns.addAll(addsKey ? List.of(Rendering.KEY_NAME) : List.of());
  }

  /**
   * Writes as a job asks.
   *
   * @param sums the fields that are added up
   * @param inputs gives the layout of all inputs, once a record of any input has been read
   */
  public static Renderer of(Writing writing, List<String> sums, Supplier<Layout> inputs) {
    return new Renderer(writing.count(), sums, writing.printKey(), writing.addKey(), inputs);
  }

  /**
   * A renderer for the duplicates. It writes records as they were read, or their keys if the
   * records are not text.
   */
  public Renderer ofDuplicates() {
    return new Renderer(false, List.of(), inputs.get().rendering().isCopied(), addsKey, inputs);
  }

  /** Whether it writes each record just as it was read. */
  public boolean isVerbatim() {
    return !counts && sums.isEmpty() && !needsKey();
  }

  boolean needsKey() {
    return printsKey || addsKey;
  }

  boolean addsKey() {
    return addsKey;
  }

  String extension() {
    return printsKey ? ".txt" : inputs.get().rendering().extension();
  }

  boolean printsKey() {
    return printsKey;
  }

  /** The header for the records of all inputs, as far as that is known by now. */
  public Bytes header() {
    return header(inputs.get());
  }

  /** The header for the records of an input with this layout. */
  Bytes header(Layout layout) {
    return printsKey ? new Bytes() : layout.rendering().header(addedColumns);
  }

  /**
   * Adds a record's line with its count, or returns false if keys are printed and the record has no
   * key.
   *
   * @param key null if the record has no key, or if no key is needed
   */
  boolean add(Chunk chunk, int record, @Nullable Slice key, long verdict, Bytes out)
      throws UrlOnceException {
    if (printsKey && key == null) {
      return false;
    }
    Layout layout = chunk.source().layout();
    addTotals(layout, verdict, chunk.sums().words(), record * chunk.sums().width(), out);
    if (printsKey && addsKey) {
      addWithKey(layout, key, chunk.writtenKey(record, new Slice()), out);
      out.add('\n');
    } else if (printsKey && key != null) {
      addKey(key, out);
    } else if (addsKey) {
      addWithKey(layout, key, chunk.records().text(record, new Slice()), out);
      addRange(chunk, chunk.records().end(record), record, out);
    } else {
      addRange(chunk, chunk.records().start(record), record, out);
    }
    return true;
  }

  /**
   * Adds a record with its key, and no line end. A printed key stands before what it was made of.
   */
  void addWithKey(Layout layout, @Nullable Slice key, Slice record, Bytes out) {
    // A huge record should not grow the buffer twice.
    out.ensure(record.length() + (key == null ? 0 : key.length()) + ADDED_BYTES);
    if (printsKey && key != null) {
      Rendering.addKeyText(record, Rendering.addKeyText(key, out).add('\t'));
    } else {
      layout.rendering().addWithKey(key, record, out);
    }
  }

  /** Adds a row that has no key, and is not among its chunk's records, with its line end. */
  void addKeyless(Chunk chunk, Slice row, Bytes out) {
    if (addsKey) {
      addWithKey(chunk.source().layout(), null, row, out);
    }
    int end = Lines.after(row.array, row.to, chunk.records().bytes().length());
    out.add(row.array, addsKey ? row.to : row.from, end);
  }

  /** The layout of all inputs. */
  Layout layout() {
    return inputs.get();
  }

  /** Adds the count and the sums, as far as they are wanted. */
  void addTotals(Layout layout, long verdict, long[] words, int at, Bytes out)
      throws UrlOnceException {
    if (counts) {
      out.addDecimal(Verdict.count(verdict)).add(printsKey ? '\t' : layout.rendering().separator());
    }
    for (int sum = 0; sum < sums.size(); sum++) {
      Decimals.print(sums.get(sum), words, at + sum * Decimals.WORDS, out)
          .add(printsKey ? '\t' : layout.rendering().separator());
    }
  }

  /**
   * Adds a key as a line: in its text form if keys are printed, and otherwise as the record that it
   * is.
   */
  void addKey(Slice key, Bytes out) {
    (printsKey ? Rendering.addKeyText(key, out) : out.add(key)).add('\n');
  }

  /** Adds a record from some offset in its chunk on, with its line end. */
  void addRange(Chunk chunk, int from, int record, Bytes out) {
    Bytes bytes = chunk.records().bytes();
    int end = chunk.records().end(record);
    if (chunk.isPlain()) {
      out.add(bytes.array(), from, end).add('\n');
    } else {
      out.add(bytes.array(), from, Lines.after(bytes.array(), end, bytes.length()));
    }
  }
}
