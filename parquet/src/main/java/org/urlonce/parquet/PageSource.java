package org.urlonce.parquet;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.work.Ledger;
import org.urlonce.work.Workers;

/** The pages of one column chunk, unpacked one at a time into the same buffer. */
final class PageSource implements PageReader {
  /** The library makes an object for each value of a dictionary. */
  private static final int BYTES_PER_ENTRY = 96;

  /** Above this, no codec could have packed a page, so its header is damaged. */
  private static final int MOST_PACKING = 1 << 20;

  private final FileCursor pages;
  private final ColumnMetaData chunk;
  private final Ledger.Lease lease;
  private final Bytes packed = new Bytes();
  private final Bytes unpacked = new Bytes();
  private @Nullable PageHeader next;
  private long valuesLeft;
  private long leased;

  PageSource(RandomFile file, ColumnMetaData chunk, Ledger.Lease lease) throws IOException {
    this.pages = cursor(file, chunk);
    this.chunk = chunk;
    this.lease = lease;
    this.valuesLeft = chunk.num_values;
  }

  /** The memory that reading a chunk takes. */
  static long memoryOf(RandomFile file, ColumnMetaData chunk) throws IOException {
    long largest = 0;
    long largestPacked = 0;
    long dictionary = 0;
    for (FileCursor pages = cursor(file, chunk); pages.left() > 0; ) {
      PageHeader header = readHeader(pages);
      dictionary += header.isSetDictionary_page_header() ? dictionaryBytes(header) : 0;
      largest =
          Math.max(
              largest, header.isSetDictionary_page_header() ? 0 : header.uncompressed_page_size);
      largestPacked = Math.max(largestPacked, header.compressed_page_size);
      long unused = pages.skip(header.compressed_page_size);
    }
    return dictionary + (largest + largestPacked) * 33 / 32;
  }

  /** A reader of the values, which stands at the first. A value lasts only as long as its page. */
  ColumnReader values(Column column) {
    return new ColumnReaderImpl(column.descriptor(), this, new PrimitiveConverter() {}, null);
  }

  /** Takes its memory out of the lease. */
  void release() {
    lease.use(-leased);
  }

  @Override
  public long getTotalValueCount() {
    return chunk.num_values;
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    return Uncheck.get(
        () -> {
          PageHeader header = readHeader(pages);
          DictionaryPageHeader dictionary = header.dictionary_page_header;
          if (dictionary == null) {
            next = header;
            return null;
          } else if (dictionary.num_values > header.uncompressed_page_size + 1L) {
            throw new EOFException("a dictionary is too short");
          }
          use(dictionaryBytes(header));
          byte[] bytes = unpack(header, 0, true, Heap.bytes(header.uncompressed_page_size));
          return new DictionaryPage(
              BytesInput.from(bytes), dictionary.num_values, encoding(dictionary.encoding));
        });
  }

  @Override
  public DataPage readPage() {
    return Uncheck.get(
        () -> {
          PageHeader header = next != null ? next : readHeader(pages);
          next = null;
          DataPage page =
              header.isSetData_page_header() ? firstVersion(header) : secondVersion(header);
          valuesLeft -= page.getValueCount();
          if (page.getValueCount() < 0 || valuesLeft < 0) {
            throw new EOFException("a column's values do not add up");
          }
          // Some writers leave empty pages, which the library does not expect.
          return page.getValueCount() == 0 ? readPage() : page;
        });
  }

  private DataPage firstVersion(PageHeader header) throws IOException {
    DataPageHeader data = header.data_page_header;
    int size = header.uncompressed_page_size;
    return new DataPageV1(
        BytesInput.from(unpack(header, 0, true, buffer(size, data.encoding)), 0, size),
        data.num_values,
        size,
        null,
        encoding(data.repetition_level_encoding),
        encoding(data.definition_level_encoding),
        encoding(data.encoding));
  }

  /** Here the levels come first, and are never packed. */
  private DataPage secondVersion(PageHeader header) throws IOException {
    DataPageHeaderV2 data = requireNonNull(header.data_page_header_v2, "a page has no data");
    int size = header.uncompressed_page_size;
    int repetitions = data.repetition_levels_byte_length;
    int levels = repetitions + data.definition_levels_byte_length;
    byte[] bytes = unpack(header, levels, data.is_compressed, buffer(size, data.encoding));
    return DataPageV2.uncompressed(
        data.num_rows,
        data.num_nulls,
        data.num_values,
        BytesInput.from(bytes, 0, repetitions),
        BytesInput.from(bytes, repetitions, levels - repetitions),
        encoding(data.encoding),
        BytesInput.from(bytes, levels, size - levels),
        null);
  }

  /** Old writers let a value in delta encoding refer to the last one of the page before. */
  private byte[] buffer(int size, Encoding encoding) {
    byte[] shared = fit(unpacked, size);
    return encoding == Encoding.DELTA_BYTE_ARRAY ? renew(shared.length) : shared;
  }

  private byte[] renew(int capacity) {
    unpacked.resize(capacity);
    return unpacked.array();
  }

  private byte[] unpack(PageHeader header, int plainBytes, boolean isPacked, byte[] into)
      throws IOException {
    Workers.checkInterrupt();
    Heap.makeRoom(0);
    int length = header.compressed_page_size;
    byte[] bytes = fit(packed, length);
    IOUtils.readFully(pages, bytes, 0, length);
    if (header.isSetCrc() && header.crc != Codecs.checksum(new Slice().set(bytes, 0, length))) {
      throw new IOException("a page's checksum is wrong");
    }
    System.arraycopy(bytes, 0, into, 0, plainBytes);
    Codecs.unpack(
        isPacked ? chunk.codec : CompressionCodec.UNCOMPRESSED,
        new Slice().set(bytes, plainBytes, length),
        new Slice().set(into, plainBytes, header.uncompressed_page_size));
    return into;
  }

  /** Makes a buffer hold so many bytes. The next pages may be a little larger. */
  private byte[] fit(Bytes buffer, int length) {
    int capacity = buffer.array().length;
    if (capacity < length) {
      int grown = (int) Math.min(Heap.LONGEST_ARRAY, length * 33L / 32);
      use(grown - capacity);
      buffer.resize(grown);
    }
    return buffer.array();
  }

  private void use(long bytes) {
    lease.use(bytes);
    leased += bytes;
  }

  private static FileCursor cursor(RandomFile file, ColumnMetaData chunk) throws IOException {
    long dictionary = chunk.dictionary_page_offset;
    long start =
        dictionary > 0 && dictionary < chunk.data_page_offset ? dictionary : chunk.data_page_offset;
    return new FileCursor(file, start, start + chunk.total_compressed_size);
  }

  private static PageHeader readHeader(FileCursor pages) throws IOException {
    PageHeader header = Util.readPageHeader(pages);
    long length = header.compressed_page_size;
    if (length < 0
        || length > pages.left()
        || header.uncompressed_page_size < 0
        || header.uncompressed_page_size > length * MOST_PACKING) {
      throw new EOFException("a page does not fit its column");
    }
    return header;
  }

  private static long dictionaryBytes(PageHeader header) {
    return header.uncompressed_page_size
        + (long) BYTES_PER_ENTRY * Math.max(0, header.dictionary_page_header.num_values);
  }

  private static org.apache.parquet.column.Encoding encoding(Encoding stored) {
    return org.apache.parquet.column.Encoding.valueOf(stored.name());
  }
}
