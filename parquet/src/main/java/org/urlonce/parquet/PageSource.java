package org.urlonce.parquet;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.work.Ledger;
import org.urlonce.work.Workers;

/** The pages of one column chunk, unpacked one at a time into the same buffer. */
final class PageSource {
  /** No codec reaches this compression ratio, so a header that claims more is damaged. */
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

  /**
   * What the headers of a chunk's pages tell.
   *
   * @param memory the memory that reading the chunk takes
   * @param isIndexed whether all of its values are in its dictionary
   * @param valueBytes the mean size of a value, in the page where that is largest
   */
  record Outline(long memory, boolean isIndexed, long valueBytes) {}

  static Outline outline(RandomFile file, ColumnMetaData chunk) throws IOException {
    long largest = 0;
    long largestPacked = 0;
    long dictionary = 0;
    long value = 0;
    boolean isIndexed = true;
    for (FileCursor pages = cursor(file, chunk); pages.left() > 0; ) {
      PageHeader header = readHeader(pages);
      if (header.isSetDictionary_page_header()) {
        dictionary += dictionaryBytes(header);
      } else {
        largest = Math.max(largest, header.uncompressed_page_size);
        isIndexed &= isIndexed(encoding(header));
      }
      int count =
          header.isSetDictionary_page_header()
              ? header.dictionary_page_header.num_values
              : count(header);
      value = Math.max(value, header.uncompressed_page_size / Math.max(1, count));
      largestPacked = Math.max(largestPacked, header.compressed_page_size);
      long unused = pages.skip(header.compressed_page_size);
    }
    return new Outline(dictionary + (largest + largestPacked) * 33 / 32, isIndexed, value);
  }

  /** How many values and nulls a page has. */
  static int count(PageHeader header) {
    return header.isSetData_page_header()
        ? header.data_page_header.num_values
        : secondVersion(header).num_values;
  }

  static Encoding encoding(PageHeader header) {
    return header.isSetData_page_header()
        ? header.data_page_header.encoding
        : secondVersion(header).encoding;
  }

  static boolean isIndexed(Encoding encoding) {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  /** Stops counting this source's buffers as used in the lease. */
  void release() {
    lease.use(-leased);
  }

  /** Reads the dictionary, if there is one. This comes before the other pages. */
  @Nullable Dictionary readDictionary(Plain plain) throws IOException {
    PageHeader header = readHeader(pages);
    DictionaryPageHeader dictionary = header.dictionary_page_header;
    if (dictionary == null) {
      next = header;
      return null;
    } else if (dictionary.num_values > header.uncompressed_page_size + 1L) {
      throw new EOFException("a dictionary is too short");
    } else if (dictionary.encoding != Encoding.PLAIN
        && dictionary.encoding != Encoding.PLAIN_DICTIONARY) {
      throw new IOException("a dictionary has the encoding " + dictionary.encoding);
    }
    use(dictionaryBytes(header));
    byte[] page = unpack(header, 0, true, Heap.bytes(header.uncompressed_page_size));
    return new Dictionary(plain, page, dictionary.num_values);
  }

  boolean hasNext() {
    return valuesLeft > 0;
  }

  /** Unpacks the next page of values, and points a slice at it. */
  PageHeader next(Slice page) throws IOException {
    PageHeader header = next != null ? next : readHeader(pages);
    next = null;
    valuesLeft -= count(header);
    if (count(header) < 0 || valuesLeft < 0) {
      throw new EOFException("a column's values do not add up");
    }
    int size = header.uncompressed_page_size;
    byte[] buffer = buffer(size, encoding(header));
    if (header.isSetData_page_header()) {
      unpack(header, 0, true, buffer);
    } else {
      DataPageHeaderV2 data = secondVersion(header);
      unpack(
          header,
          data.repetition_levels_byte_length + data.definition_levels_byte_length,
          data.is_compressed,
          buffer);
    }
    page.set(buffer, 0, size);
    return header;
  }

  /** The header of a data page of version 2. In such a page the levels are never packed. */
  private static DataPageHeaderV2 secondVersion(PageHeader header) {
    return requireNonNull(header.data_page_header_v2, "a page has no data");
  }

  /**
   * The buffer for the next page. A value in delta encoding may refer to the page before, so such a
   * page gets a new buffer.
   */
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

  /**
   * Grows a buffer to hold {@code length} bytes, and a little more in case later pages are larger.
   */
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
    return Dictionary.bytes(
        header.dictionary_page_header.num_values, header.uncompressed_page_size);
  }
}
