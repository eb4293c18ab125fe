package org.urlonce.parquet;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Unpackers;
import org.urlonce.disk.RandomFile;

/**
 * The pages of some chunks of one column, unpacked. The pages after the current one may be unpacked
 * meanwhile, each on a thread of its own. So one large row group keeps the threads as busy as many
 * small ones do.
 */
final class PageSource implements Closeable {
  /** A smaller page is unpacked before a thread would have started. */
  private static final int WORTH_A_THREAD = 64 << 10;

  private final RandomFile file;
  private final Iterator<ColumnMetaData> chunks;
  private final Plain plain;
  private final Unpackers<Page> pages;
  private @Nullable PageHeaders headers;
  private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
  private @Nullable Dictionary dictionary;

  /**
   * Holds up to {@code atOnce} pages, each in as much memory as {@link PageHeaders.Outline#memory}
   * says.
   */
  PageSource(RandomFile file, List<ColumnMetaData> chunks, Plain plain, int atOnce) {
    this.file = file;
    this.chunks = chunks.iterator();
    this.plain = plain;
    this.pages = new Unpackers<>(Page::new, atOnce);
  }

  /** The dictionary of the chunk that the last page is from, if it has one. */
  @Nullable Dictionary dictionary() {
    return dictionary;
  }

  /** Points a slice at the next page of values until the next call, or returns null at the end. */
  @Nullable PageHeader next(Slice into) throws IOException {
    for (Page page; (page = pages.next()) != null; ) {
      dictionary = page.isFirst ? null : dictionary;
      if (!page.header.isSetDictionary_page_header()) {
        into.set(page.values, 0, page.header.uncompressed_page_size);
        return page.header;
      }
      dictionary = page.takeDictionary();
    }
    return null;
  }

  @Override
  public void close() {
    pages.close();
  }

  /** The buffers for one page after another. */
  private final class Page implements Unpackers.Piece {
    PageHeader header = new PageHeader();
    boolean isFirst;
    byte[] values = {};

    private Bytes packed = new Bytes();
    private Bytes unpacked = new Bytes();
    private CompressionCodec packing = CompressionCodec.UNCOMPRESSED;
    private long start;
    private boolean heldDeltas;

    @Override
    public boolean cut() throws IOException {
      isFirst = false;
      while (headers == null || !headers.hasNext()) {
        if (!chunks.hasNext()) {
          return false;
        }
        ColumnMetaData chunk = chunks.next();
        headers = new PageHeaders(file, chunk);
        codec = chunk.codec;
        isFirst = true;
      }
      header = headers.next();
      packing = codec;
      start = headers.position() - header.compressed_page_size;
      // The last chunk's dictionary must not take memory beside the next one's.
      dictionary = isFirst && pages.isEmpty() ? null : dictionary;
      return true;
    }

    @Override
    public boolean isWorthAThread() {
      return header.uncompressed_page_size >= WORTH_A_THREAD;
    }

    @Override
    public void unpack() throws IOException {
      Heap.makeRoom(0);
      int length = header.compressed_page_size;
      packed = SpareBuffers.fit(packed, length);
      byte[] bytes = packed.array();
      file.read(start, bytes, 0, length);
      if (header.isSetCrc() && header.crc != Codecs.checksum(new Slice().set(bytes, 0, length))) {
        throw new IOException("a page's checksum is wrong");
      }
      values = new byte[0];
      values = buffer();
      // In a page of version 2 the levels are never packed.
      DataPageHeaderV2 second = header.data_page_header_v2;
      int levels =
          second == null
              ? 0
              : second.repetition_levels_byte_length + second.definition_levels_byte_length;
      System.arraycopy(bytes, 0, values, 0, levels);
      Codecs.unpack(
          second == null || second.is_compressed ? packing : CompressionCodec.UNCOMPRESSED,
          new Slice().set(bytes, levels, length),
          new Slice().set(values, levels, header.uncompressed_page_size));
    }

    @Override
    public void release() {
      packed = SpareBuffers.give(packed);
      unpacked = SpareBuffers.give(unpacked);
    }

    Dictionary takeDictionary() throws IOException {
      Encoding encoding = PageHeaders.encoding(header);
      if (!isFirst) {
        throw new IOException("a dictionary is not the first page of its column");
      } else if (PageHeaders.count(header) > values.length + 1L) {
        throw new EOFException("a dictionary is too short");
      } else if (encoding != Encoding.PLAIN && encoding != Encoding.PLAIN_DICTIONARY) {
        throw new IOException("a dictionary has the encoding " + encoding);
      }
      Dictionary taken = new Dictionary(plain, values, PageHeaders.count(header));
      values = new byte[0];
      return taken;
    }

    /**
     * A dictionary outlives its page, and a value in delta encoding may refer to the page before.
     * So neither buffer serves again.
     */
    private byte[] buffer() {
      if (header.isSetDictionary_page_header()) {
        return Heap.bytes(header.uncompressed_page_size);
      } else if (heldDeltas) {
        unpacked.clearAndShrink(0);
      }
      heldDeltas = PageHeaders.encoding(header) == Encoding.DELTA_BYTE_ARRAY;
      unpacked = SpareBuffers.fit(unpacked, header.uncompressed_page_size);
      return unpacked.array();
    }
  }
}
