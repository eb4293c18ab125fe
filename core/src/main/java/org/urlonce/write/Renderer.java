package org.urlonce.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.function.Supplier;
import org.urlonce.Format;
import org.urlonce.Job;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.decide.Verdict;
import org.urlonce.format.Layout;
import org.urlonce.format.Lines;
import org.urlonce.format.Table;
import org.urlonce.read.Chunk;

/** Says how records and headers are written. */
public final class Renderer {
  private final boolean counts;
  private final boolean printsKey;
  private final boolean plainLines;
  private final Supplier<Layout> inputs;

  private Renderer(boolean counts, boolean printsKey, boolean plainLines, Supplier<Layout> inputs) {
    this.counts = counts;
    this.printsKey = printsKey;
    this.plainLines = plainLines;
    this.inputs = inputs;
  }

  /**
   * Writes as a job asks.
   *
   * @param format the inputs' format, as far as it is known before they are read
   * @param inputs gives the first input's layout, once a record of any input has been read
   */
  public static Renderer of(Job job, Format format, Supplier<Layout> inputs) {
    return new Renderer(
        job.writing().count(),
        job.writing().printKey(),
        format.isPlain() && job.parsing().keys().isEmpty(),
        inputs);
  }

  /** Writes the same records as they were read. */
  public Renderer verbatim() {
    return new Renderer(false, false, plainLines, inputs);
  }

  boolean isVerbatim() {
    return !counts && !printsKey;
  }

  String extension() {
    return (printsKey ? Format.LINES : inputs.get().format()).extension();
  }

  boolean printsKey() {
    return printsKey;
  }

  /** Whether the inputs are sure to be plain lists. */
  boolean isPlain() {
    return plainLines;
  }

  /** What stands above the records of all inputs, as far as that is known by now. */
  Bytes header() {
    return header(inputs.get());
  }

  /** What stands above the records of an input with this layout. */
  Bytes header(Layout layout) {
    Bytes header = new Bytes();
    if (!printsKey && layout instanceof Table rows) {
      header.add(rows.header().above().getBytes(ISO_8859_1));
      if (counts && !rows.header().row().isEmpty()) {
        header.add("count".getBytes(US_ASCII)).add(rows.dialect().delimiter());
      }
      header.add(rows.header().row().getBytes(ISO_8859_1));
    }
    return header;
  }

  /** Adds a record's line, or returns false if it has none. */
  boolean add(Chunk chunk, int record, long verdict, Slice scratch, Bytes out) {
    if (printsKey && !chunk.key(record, scratch)) {
      return false;
    }
    if (counts) {
      addCount(verdict, chunk.source().layout(), out);
    }
    if (printsKey) {
      addKey(scratch, out);
    } else {
      addRange(chunk, chunk.records().start(record), record, out);
    }
    return true;
  }

  void addCount(long verdict, Bytes out) {
    if (counts) {
      addCount(verdict, inputs.get(), out);
    }
  }

  /**
   * Adds a key as a line: in its text form if keys are printed, and otherwise as the record that it
   * is.
   */
  void addKey(Slice key, Bytes out) {
    boolean plain =
        !printsKey
            || key.isEmpty()
            || (key.array[key.from] >= 0
                && Words.find(key.array, key.from, key.to, '\n', '\r') == key.to);
    (plain ? out.add(key) : out.add(KeyText.of(key.toArray()))).add('\n');
  }

  /** Adds a record from some offset in its chunk on, with its line end. */
  void addRange(Chunk chunk, int from, int record, Bytes out) {
    Bytes bytes = chunk.records().bytes();
    int end = chunk.records().end(record);
    if (chunk.format().isPlain()) {
      out.add(bytes.array(), from, end).add('\n');
    } else {
      out.add(bytes.array(), from, Lines.after(bytes.array(), end, bytes.length()));
    }
  }

  private void addCount(long verdict, Layout layout, Bytes out) {
    out.addDecimal(Verdict.count(verdict))
        .add(!printsKey && layout instanceof Table rows ? rows.dialect().delimiter() : '\t');
  }
}
