package org.urlonce.parquet;

import java.io.IOException;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** The buffers in which one page after another is packed. */
final class OutputPage {

  Bytes plain = new Bytes();
  Bytes packed = new Bytes();

  /** The header, as it is written. */
  final Bytes head = new Bytes();

  /** Lets go of the buffers. */
  void release() {
    plain = SpareBuffers.give(plain);
    packed = SpareBuffers.give(packed);
  }

  void fill(List<Slice> parts) {
    plain = SpareBuffers.fit(plain, Math.toIntExact(parts.stream().mapToLong(Slice::length).sum()));
    parts.forEach(plain::add);
  }

  OutputPage pack(CompressionCodec codec, PageHeader header) throws IOException {
    packed = SpareBuffers.fit(packed, Codecs.mostPacked(plain.length()));
    Codecs.pack(codec, new Slice().set(plain), packed);
    header
        .setUncompressed_page_size(plain.length())
        .setCompressed_page_size(packed.length())
        .setCrc(Codecs.checksum(new Slice().set(packed)));
    Util.writePageHeader(header, head.clear().asStream());
    return this;
  }
}
