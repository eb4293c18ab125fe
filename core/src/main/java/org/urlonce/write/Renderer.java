package org.urlonce.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.Job;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Verdict;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.Lines;
import org.urlonce.format.Table;
import org.urlonce.read.Chunk;

/** Says how records and headers are written. */
public final class Renderer {
  private final Format format;
  private final boolean counts;
  private final boolean printsKey;
  private final boolean compoundKey;
  private final Supplier<@Nullable Table> table;

  private Renderer(
      Format format,
      boolean counts,
      boolean printsKey,
      boolean compoundKey,
      Supplier<@Nullable Table> table) {
    this.format = format;
    this.counts = counts;
    this.printsKey = printsKey;
    this.compoundKey = compoundKey;
    this.table = table;
  }

  /**
   * Writes as a job asks.
   *
   * @param table gives the first input's layout once that is known, if it is a table
   */
  public static Renderer of(Job job, Format format, Supplier<@Nullable Table> table) {
    boolean compound = !format.isPlain() && job.parsing().keys().size() > 1;
    return new Renderer(format, job.writing().count(), job.writing().printKey(), compound, table);
  }

  /** Writes the same records as they were read. */
  public Renderer verbatim() {
    return new Renderer(format, false, false, false, table);
  }

  String extension() {
    return (printsKey ? Format.LINES : format).extension();
  }

  boolean printsKey() {
    return printsKey;
  }

  boolean isPlain() {
    return format.isPlain();
  }

  /** What stands above the records of all inputs, as far as that is known by now. */
  Bytes header() {
    return header(table.get());
  }

  /** What stands above the records of an input with this layout. */
  Bytes header(@Nullable Layout layout) {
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
    addCount(verdict, out);
    if (printsKey) {
      addKey(scratch, out);
    } else {
      addRange(chunk, chunk.records().start(record), record, out);
    }
    return true;
  }

  void addCount(long verdict, Bytes out) {
    if (counts) {
      Table rows = printsKey ? null : table.get();
      out.addDecimal(Verdict.count(verdict)).add(rows == null ? '\t' : rows.dialect().delimiter());
    }
  }

  /** Adds a key as a line. */
  void addKey(Slice key, Bytes out) {
    if (compoundKey) {
      KeyFinder.addPrintable(key, out);
    } else {
      out.add(key);
    }
    out.add('\n');
  }

  /** Adds a record from some offset in its chunk on, with its line end. */
  void addRange(Chunk chunk, int from, int record, Bytes out) {
    Bytes bytes = chunk.records().bytes();
    int end = chunk.records().end(record);
    if (format.isPlain()) {
      out.add(bytes.array(), from, end).add('\n');
    } else {
      out.add(bytes.array(), from, Lines.after(bytes.array(), end, bytes.length()));
    }
  }
}
