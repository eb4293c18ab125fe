package org.urlonce.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.FrameReader;
import org.urlonce.spill.SpillFile;
import org.urlonce.work.Workers;

/**
 * Packs the pages of one output's column chunk. They wait in a spill file until it is the chunk's
 * turn to be written. If the chunk has a dictionary, they wait until it is finished, because it
 * must come first in the file.
 */
final class PageSink implements Closeable {
  /** The older name of a dictionary's encoding, which all readers know. */
  static final Encoding INDEXED = Encoding.PLAIN_DICTIONARY;

  final ValueBounds bounds;

  private final Column column;
  private final CompressionCodec codec;
  private final SpillFile pages;
  private final Supplier<@Nullable OutputStream> file;

  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
  private final IdleThreads idle;
  private final int longestLent;

  /** The input's dictionary if the column is an ordered category, and else null. */
  @Nullable Dictionary labels;

  private OutputPage page = new OutputPage();
  private OutputPage spare = new OutputPage();

  /** The task in which a helper thread packs the spare page, or null if there is none. */
  private @Nullable FutureTask<OutputPage> lent;

  private long values;

  /** The position in the spill file up to which its pages have been copied to the output. */
  private long written;

  private long unpackedBytes;
  private long packedBytes;

  /** The dictionary's position in the spill file, or -1. It is added last, but written first. */
  private long dictionaryAt = -1;

  /**
   * Makes an empty sink.
   *
   * @param longestLent the longest page that a helper may pack
   * @param file gives the output if pages may go there now, and else null
   */
  PageSink(
      Column column,
      CompressionCodec codec,
      SpillFile pages,
      IdleThreads idle,
      int longestLent,
      Supplier<@Nullable OutputStream> file) {
    this.idle = idle;
    this.longestLent = longestLent;
    this.column = column;
    this.codec = codec;
    this.pages = pages;
    this.file = file;
    this.bounds = new ValueBounds(column);
  }

  /** Lets go of the buffers. */
  void shrink() throws IOException {
    takeBack();
    page.release();
    spare.release();
  }

  /**
   * Writes the pages that are still in the spill file, and returns the chunk's entry for the
   * footer. {@code position} is where the chunk starts in the output.
   */
  ColumnChunk writeTo(OutputStream out, long position) throws IOException {
    long dataEnd = dictionaryAt < 0 ? pages.length() : dictionaryAt;
    long dictionaryBytes = copy(dataEnd, pages.length(), out);
    copy(written, dataEnd, out);
    String physical = column.type().getPrimitiveTypeName().name().replace("BINARY", "BYTE_ARRAY");
    ColumnMetaData chunk =
        new ColumnMetaData(
                org.apache.parquet.format.Type.valueOf(physical),
                List.copyOf(encodings),
                List.of(column.descriptor().getPath()),
                codec,
                values,
                unpackedBytes,
                packedBytes,
                position + dictionaryBytes)
            .setStatistics(bounds.describe());
    return new ColumnChunk(0)
        .setMeta_data(dictionaryAt < 0 ? chunk : chunk.setDictionary_page_offset(position));
  }

  /** Adds the dictionary. Call it after all other pages, none of which may be in the output yet. */
  void addDictionary(Slice bytes, int size) throws IOException {
    takeBack();
    dictionaryAt = pages.length();
    encodings.add(INDEXED);
    add(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(size, INDEXED)),
        List.of(bytes));
  }

  /** Adds a data page in version 1 of the format, which all readers know. */
  void addValues(List<Slice> bytes, int count, Encoding encoding) throws IOException {
    values += count;
    encodings.add(encoding);
    add(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE)),
        bytes);
  }

  @Override
  public void close() {
    Uncheck.run(pages::close);
  }

  private void add(PageHeader header, List<Slice> bytes) throws IOException {
    OutputPage next = page;
    next.fill(bytes);
    FutureTask<OutputPage> packing = new FutureTask<>(() -> next.pack(codec, header));
    if (lent == null && next.plain.array().length <= longestLent && idle.take(packing)) {
      lent = packing;
      page = spare;
      spare = next;
      return;
    }
    next.pack(codec, header);
    takeBack();
    append(next);
  }

  private void takeBack() throws IOException {
    try {
      if (lent != null) {
        append(lent.get());
      }
    } catch (ExecutionException e) {
      Workers.rethrow(e.getCause());
    } catch (InterruptedException e) {
      throw Workers.cancelled();
    }
    lent = null;
  }

  private void append(OutputPage done) throws IOException {
    unpackedBytes += done.head.length() + done.plain.length();
    packedBytes += done.head.length() + done.packed.length();
    OutputStream out = file.get();
    if (out == null) {
      pages.append(0, done.head, new Slice().set(done.packed));
      return;
    }
    copy(written, pages.length(), out);
    written = pages.length();
    out.write(done.head.array(), 0, done.head.length());
    out.write(done.packed.array(), 0, done.packed.length());
  }

  private long copy(long start, long end, OutputStream out) throws IOException {
    if (start == end) {
      return 0;
    }
    long bytes = 0;
    Slice payload = new Slice();
    Bytes room = new Bytes();
    for (FrameReader frames = pages.read(start, end, 0); frames.next(); bytes += payload.length()) {
      frames.payload(payload, room);
      out.write(payload.array, payload.from, payload.length());
    }
    return bytes;
  }
}
