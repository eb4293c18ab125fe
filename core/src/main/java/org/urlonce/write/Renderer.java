package org.urlonce.write;

import java.util.List;
import java.util.function.Supplier;
import org.urlonce.Job;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.decide.Verdict;
import org.urlonce.format.Layout;
import org.urlonce.format.Lines;
import org.urlonce.read.Chunk;

/** Says how records and headers are written as text. */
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
   * @param plainLines whether the inputs are sure to be plain lists
   * @param inputs gives the layout of all inputs, once a record of any has been read
   */
  public static Renderer of(Job job, boolean plainLines, Supplier<Layout> inputs) {
    return new Renderer(job.writing().count(), job.writing().printKey(), plainLines, inputs);
  }

  /** Writes the same records as they were read, or if those are no text, their keys. */
  public Renderer ofDuplicates() {
    return new Renderer(false, inputs.get().copier() != null, plainLines, inputs);
  }

  boolean isVerbatim() {
    return !counts && !printsKey;
  }

  String extension() {
    return printsKey ? ".txt" : inputs.get().extension();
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
    return printsKey ? new Bytes() : layout.header(counts ? List.of("count") : List.of());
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
    if (chunk.isPlain()) {
      out.add(bytes.array(), from, end).add('\n');
    } else {
      out.add(bytes.array(), from, Lines.after(bytes.array(), end, bytes.length()));
    }
  }

  private void addCount(long verdict, Layout layout, Bytes out) {
    out.addDecimal(Verdict.count(verdict)).add(printsKey ? '\t' : layout.separator());
  }
}
