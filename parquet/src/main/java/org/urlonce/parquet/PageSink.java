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
import org.apache.parquet.bytes.BytesInput;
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
 * Packs the pages of one column chunk. They wait in a spill file until their turn has come, and for
 * a dictionary that must stand before them.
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
  private final Helpers helpers;
  private final int longestLent;

  /** Those of an ordered category, if the column is one. */
  @Nullable Dictionary labels;

  private OutputPage page = new OutputPage();
  private OutputPage spare = new OutputPage();

  /** The packing of the spare page, while a helper has it. */
  private @Nullable FutureTask<OutputPage> lent;

  private long values;

  /** How much of the spill file is written. */
  private long written;

  private long unpackedBytes;
  private long packedBytes;

  /** A dictionary is finished last, but must be written first. */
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
      Helpers helpers,
      int longestLent,
      Supplier<@Nullable OutputStream> file) {
    this.helpers = helpers;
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
    page = new OutputPage();
    spare = new OutputPage();
  }

  /**
   * Writes the rest of the chunk, which starts at this position of a file, and describes it for the
   * footer.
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

  /** This comes last, and no page may have gone to the output. */
  void addDictionary(BytesInput bytes, int size) throws IOException {
    takeBack();
    dictionaryAt = pages.length();
    encodings.add(INDEXED);
    add(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(size, INDEXED)),
        bytes);
  }

  /** Adds a page of the first version, which all readers know. */
  void addValues(BytesInput bytes, int count, Encoding encoding) throws IOException {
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

  private void add(PageHeader header, BytesInput bytes) throws IOException {
    OutputPage next = page;
    next.fill(bytes);
    FutureTask<OutputPage> packing = new FutureTask<>(() -> next.pack(codec, header));
    if (lent == null && next.plain.array().length <= longestLent && helpers.take(packing)) {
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
