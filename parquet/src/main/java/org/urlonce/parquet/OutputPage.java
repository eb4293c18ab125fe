package org.urlonce.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/** The buffers in which one page after another is packed. */
final class OutputPage {
  final Bytes plain = new Bytes();
  final Bytes packed = new Bytes();

  /** The header, as it is written. */
  final Bytes head = new Bytes();

  void fill(BytesInput bytes) throws IOException {
    // The library leaves the buffers of levels as garbage.
    Heap.makeRoom(0);
    plain.clear().ensure(Math.toIntExact(bytes.size()));
    bytes.writeAllTo(plain.asStream());
  }

  OutputPage pack(CompressionCodec codec, PageHeader header) throws IOException {
    Codecs.pack(codec, new Slice().set(plain), packed.clear());
    header
        .setUncompressed_page_size(plain.length())
        .setCompressed_page_size(packed.length())
        .setCrc(Codecs.checksum(new Slice().set(packed)));
    Util.writePageHeader(header, head.clear().asStream());
    return this;
  }
}
