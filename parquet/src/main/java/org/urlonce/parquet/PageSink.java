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
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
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
final class PageSink implements PageWriter, Closeable {
  /** A longer least or greatest value is cut, as other writers do. */
  private static final int LONGEST_STATISTIC = 256;

  private final Column column;
  private final CompressionCodec codec;
  private final SpillFile pages;
  private final Supplier<@Nullable OutputStream> file;
  private final Statistics<?> statistics;
  private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
  private final Helpers helpers;
  private final int longestLent;

  /** Those of an ordered category, if the column is one. */
  @Nullable OrderedLabels labels;

  private OutputPage page = new OutputPage();
  private OutputPage spare = new OutputPage();

  /** The packing of the spare page, while a helper has it. */
  private @Nullable FutureTask<OutputPage> lent;

  private long values;

  /** How much of the spill file is written. */
  private long written;

  private boolean hasDictionary;
  private long unpackedBytes;
  private long packedBytes;

  /** A dictionary is finished last, but must be written first. */
  private long dictionaryAt = -1;

  /**
   * Makes an empty sink.
   *
   * @param longestLent the longest page that a helper may pack
   * @param file gives the output if the chunk's turn has come, and else null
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
    this.statistics = Statistics.createStats(column.type());
  }

  /** Lets go of the buffers, once the last page is in. */
  void finish() throws IOException {
    takeBack();
    page = new OutputPage();
    spare = page;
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
            .setStatistics(describeValues());
    return new ColumnChunk(0)
        .setMeta_data(dictionaryAt < 0 ? chunk : chunk.setDictionary_page_offset(position));
  }

  @Override
  public void writeDictionaryPage(DictionaryPage dictionary) throws IOException {
    takeBack();
    dictionaryAt = pages.length();
    hasDictionary = true;
    add(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(
                new DictionaryPageHeader(
                    dictionary.getDictionarySize(), note(dictionary.getEncoding()))),
        dictionary.getBytes());
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int count,
      int rows,
      Statistics<?> ofPage,
      SizeStatistics sizes,
      GeospatialStatistics areas,
      org.apache.parquet.column.Encoding repetitions,
      org.apache.parquet.column.Encoding definitions,
      org.apache.parquet.column.Encoding encoding)
      throws IOException {
    values += count;
    hasDictionary |= encoding.usesDictionary();
    statistics.mergeStatistics(ofPage);
    add(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(count, note(encoding), note(definitions), note(repetitions))),
        bytes);
  }

  @Override
  public void writePage(
      BytesInput bytes,
      int count,
      int rows,
      Statistics<?> ofPage,
      org.apache.parquet.column.Encoding repetitions,
      org.apache.parquet.column.Encoding definitions,
      org.apache.parquet.column.Encoding encoding) {
    throw new UnsupportedOperationException("the library calls the longest form");
  }

  @Override
  @SuppressWarnings("deprecation")
  public void writePage(
      BytesInput bytes,
      int count,
      Statistics<?> ofPage,
      org.apache.parquet.column.Encoding repetitions,
      org.apache.parquet.column.Encoding definitions,
      org.apache.parquet.column.Encoding encoding) {
    throw new UnsupportedOperationException("the library calls the longest form");
  }

  @Override
  public void writePageV2(
      int rows,
      int nulls,
      int count,
      BytesInput repetitions,
      BytesInput definitions,
      org.apache.parquet.column.Encoding encoding,
      BytesInput data,
      Statistics<?> ofPage) {
    throw new UnsupportedOperationException(
        "pages are of the first version, which all readers know");
  }

  @Override
  public long getMemSize() {
    return 0;
  }

  @Override
  public long allocatedSize() {
    return 0;
  }

  @Override
  public String memUsageString(String prefix) {
    return prefix;
  }

  @Override
  public void close() {
    Uncheck.run(pages::close);
  }

  private Encoding note(org.apache.parquet.column.Encoding used) {
    Encoding stored = Encoding.valueOf(used.name());
    encodings.add(stored);
    return stored;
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
    OutputStream out = hasDictionary ? null : file.get();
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

  private org.apache.parquet.format.Statistics describeValues() {
    var described =
        new org.apache.parquet.format.Statistics().setNull_count(statistics.getNumNulls());
    // A reader that does not count NaN takes it to lie within the bounds.
    if (!column.isOrdered()
        || !statistics.hasNonNullValue()
        || (statistics.isNanCountSet() && statistics.getNanCount() > 0)) {
      return described;
    }
    // This gives the zeros of floats the signs that the format asks for.
    Statistics<?> bounds =
        Statistics.getBuilderForReading(column.type())
            .withMin(statistics.getMinBytes())
            .withMax(statistics.getMaxBytes())
            .build();
    if (!bounds.hasNonNullValue()) {
      return described;
    }
    byte[] least = bounds.getMinBytes();
    byte[] greatest = bounds.getMaxBytes();
    if (Math.max(least.length, greatest.length) > LONGEST_STATISTIC) {
      BinaryTruncator truncator = BinaryTruncator.getTruncator(column.type());
      least =
          truncator.truncateMin(Binary.fromConstantByteArray(least), LONGEST_STATISTIC).getBytes();
      greatest =
          truncator
              .truncateMax(Binary.fromConstantByteArray(greatest), LONGEST_STATISTIC)
              .getBytes();
    }
    return described
        .setMin_value(least)
        .setMax_value(greatest)
        .setIs_min_value_exact(least.length == bounds.getMinBytes().length)
        .setIs_max_value_exact(greatest.length == bounds.getMaxBytes().length);
  }
}
