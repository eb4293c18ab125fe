package org.urlonce.parquet;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.urlonce.disk.RandomFile;
import org.urlonce.work.Workers;

/** Goes through the pages of a column chunk, and reads only their headers. */
final class PageHeaders {
  /** No codec reaches this compression ratio, so a header that claims more is damaged. */
  private static final int MOST_PACKING = 1 << 20;

  private final FileCursor pages;
  private long valuesLeft;

  /**
   * What the headers of some pages tell.
   *
   * @param dictionary the memory of the largest dictionary
   * @param unpacked the size of the largest page of values
   * @param packed the size in the file of the largest page
   * @param isIndexed whether all values are in a dictionary
   * @param valueBytes the mean size of a value, in the page where that is largest
   */
  record Outline(long dictionary, long unpacked, long packed, boolean isIndexed, long valueBytes) {
    static final Outline NONE = new Outline(0, 0, 0, true, 0);

    /** The outline of these pages and others. */
    Outline and(Outline other) {
      return new Outline(
          Math.max(dictionary, other.dictionary),
          Math.max(unpacked, other.unpacked),
          Math.max(packed, other.packed),
          isIndexed && other.isIndexed,
          Math.max(valueBytes, other.valueBytes));
    }

    /** The memory that it takes to read the pages, one at a time. */
    long memory() {
      return dictionary + SpareBuffers.capacityFor(unpacked + packed) + ValueReader.BYTES;
    }
  }

  PageHeaders(RandomFile file, ColumnMetaData chunk) throws IOException {
    long dictionary = chunk.dictionary_page_offset;
    long start =
        dictionary > 0 && dictionary < chunk.data_page_offset ? dictionary : chunk.data_page_offset;
    this.valuesLeft = chunk.num_values;
    // Writers give an empty chunk any offset.
    this.pages =
        valuesLeft > 0
            ? new FileCursor(file, start, start + chunk.total_compressed_size)
            : new FileCursor(file, 0, 0);
  }

  static Outline outline(RandomFile file, ColumnMetaData chunk) throws IOException {
    Outline all = Outline.NONE;
    for (PageHeaders headers = new PageHeaders(file, chunk); headers.hasNext(); ) {
      PageHeader header = headers.next();
      int size = header.uncompressed_page_size;
      int packed = header.compressed_page_size;
      long valueBytes = size / Math.max(1, count(header));
      all =
          all.and(
              header.isSetDictionary_page_header()
                  ? new Outline(Dictionary.bytes(count(header), size), 0, packed, true, valueBytes)
                  : new Outline(0, size, packed, isIndexed(encoding(header)), valueBytes));
    }
    return all;
  }

  /** How many values and nulls a page has. */
  static int count(PageHeader header) {
    return header.isSetDictionary_page_header()
        ? header.dictionary_page_header.num_values
        : header.isSetData_page_header()
            ? header.data_page_header.num_values
            : secondVersion(header).num_values;
  }

  static Encoding encoding(PageHeader header) {
    return header.isSetDictionary_page_header()
        ? header.dictionary_page_header.encoding
        : header.isSetData_page_header()
            ? header.data_page_header.encoding
            : secondVersion(header).encoding;
  }

  static boolean isIndexed(Encoding encoding) {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  boolean hasNext() {
    return valuesLeft > 0;
  }

  /** Reads the next header, and moves past its page. */
  PageHeader next() throws IOException {
    Workers.checkInterrupt();
    PageHeader header = Util.readPageHeader(pages);
    long length = header.compressed_page_size;
    if (length < 0
        || length > pages.left()
        || header.uncompressed_page_size < 0
        || header.uncompressed_page_size > length * MOST_PACKING) {
      throw new EOFException("a page does not fit its column");
    }
    long unused = pages.skip(length);
    valuesLeft -= header.isSetDictionary_page_header() ? 0 : count(header);
    if (count(header) < 0 || valuesLeft < 0) {
      throw new EOFException("a column's values do not add up");
    }
    return header;
  }

  /** Where in the file the last page ends. */
  long position() {
    return pages.position();
  }

  private static DataPageHeaderV2 secondVersion(PageHeader header) {
    return requireNonNull(header.data_page_header_v2, "a page has no data");
  }
}
