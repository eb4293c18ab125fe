package org.urlonce.codec;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.bytes.Slice;

/**
 * One member of a gzip file (RFC 1952). Commons Compress refuses the free-form extra field that
 * wget writes, and the JDK's reader ends in silence at a damaged later member.
 */
final class GzipMember extends BulkInputStream {
  /** How many bytes are read at once. No more than this is pushed back after the member. */
  static final int BUFFER = 32 << 10;

  private static final int HEADER_CRC = 2;
  private static final int EXTRA = 4;
  private static final int NAME = 8;
  private static final int COMMENT = 16;
  private static final int RESERVED = 0xE0;

  private final PushbackInputStream file;
  private final byte[] buffer;
  private final Inflater inflater;
  private final CRC32 crc = new CRC32();
  private final boolean isBlock;
  private int buffered;

  /** Reads the header. The buffer may serve one member after another. */
  GzipMember(PushbackInputStream file, byte[] buffer) throws IOException {
    this.file = file;
    this.buffer = buffer;
    this.isBlock = readHeader(file);
    this.inflater = new Inflater(/* nowrap= */ true);
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    try {
      while (!inflater.finished()) {
        int inflated = inflater.inflate(into, from, count);
        if (inflated > 0 || count == 0) {
          crc.update(into, from, inflated);
          return inflated;
        } else if (!inflater.finished()) {
          buffered = file.read(buffer);
          if (buffered < 0) {
            throw new EOFException();
          }
          inflater.setInput(buffer, 0, buffered);
        }
      }
    } catch (DataFormatException e) {
      throw new IOException(e.getMessage(), e);
    }
    checkTrailer();
    return -1;
  }

  @Override
  public void close() {
    inflater.end();
  }

  /** Returns whether the member is a block of bgzip. */
  private static boolean readHeader(InputStream file) throws IOException {
    CRC32 checksum = new CRC32();
    DataInputStream header = new DataInputStream(new CheckedInputStream(file, checksum));
    int start = header.readInt();
    if ((start & (0xFFFFFF00 | RESERVED)) != 0x1F8B0800) {
      throw new IOException("a member has no gzip header");
    }
    // Skip the modification time, the compression level and the operating system.
    header.readFully(new byte[6]);
    byte[] extra = new byte[(start & EXTRA) == 0 ? 0 : Character.reverseBytes(header.readChar())];
    header.readFully(extra);
    for (int texts = Integer.bitCount(start & (NAME | COMMENT)); texts > 0; ) {
      texts -= header.readByte() == 0 ? 1 : 0;
    }
    char expected = (char) checksum.getValue();
    if ((start & HEADER_CRC) != 0 && Character.reverseBytes(header.readChar()) != expected) {
      throw new IOException("a header's checksum is wrong");
    }
    return Slice.of(extra).startsWith(new byte[] {'B', 'C', 2, 0});
  }

  private void checkTrailer() throws IOException {
    file.unread(buffer, buffered - inflater.getRemaining(), inflater.getRemaining());
    long trailer = Long.reverseBytes(new DataInputStream(file).readLong());
    if (trailer != (inflater.getBytesWritten() << 32 | crc.getValue())) {
      throw new IOException("its checksum is wrong");
    }
    if (isBlock && inflater.getBytesWritten() > 0) {
      // bgzip ends a file with an empty block, so a file that ends here was cut short.
      int next = file.read();
      if (next < 0) {
        throw new IOException("it lacks the end marker of bgzip");
      }
      file.unread(next);
    }
  }
}
