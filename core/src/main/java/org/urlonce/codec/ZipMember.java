package org.urlonce.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.disk.RandomFile;

/**
 * One file in a zip archive.
 *
 * @param name its path, as the archive has it
 * @param offset where its header is
 * @param method how it is packed
 * @param packedSize its size in the archive
 * @param size its size when unpacked
 * @param crc the checksum of the unpacked bytes
 */
public record ZipMember(String name, long offset, int method, long packedSize, long size, long crc)
    implements Serializable {
  static final int MAGIC = 0x04034B50;
  static final int ENCRYPTED = -2;

  private static final int DEFLATE_64 = 9;
  private static final int BZIP2 = 12;
  private static final int HEADER_BYTES = 30;
  private static final int BUFFER = 16 << 10;

  /**
   * Opens the member's unpacked bytes. Their size and checksum are checked at the end of the
   * stream. The caller must close the archive.
   */
  public InputStream open(RandomFile archive) throws IOException {
    long start = findStart(archive);
    InputStream packed = CloseShieldInputStream.wrap(archive.stream(start, start + packedSize));
    return switch (method) {
      case ZipEntry.STORED -> checked(packed, () -> {});
      case ZipEntry.DEFLATED -> {
        Inflater inflater = new Inflater(/* nowrap= */ true);
        yield checked(new InflaterInputStream(packed, inflater, BUFFER), inflater::end);
      }
      case DEFLATE_64 ->
          checked(
              new Deflate64CompressorInputStream(new BufferedInputStream(packed, BUFFER)),
              () -> {});
      case BZIP2 ->
          checked(
              new BZip2CompressorInputStream(new BufferedInputStream(packed, BUFFER)), () -> {});
      default ->
          throw new UnreadableException(
              "this member of a zip archive is "
                  + (method == ENCRYPTED ? "encrypted" : "packed in an unknown way")
                  + "; unzip it first");
    };
  }

  /**
   * The offset of the member's packed bytes. Fails unless the member's header agrees with the
   * archive's directory, because the directory has no checksum.
   */
  public long findStart(RandomFile archive) throws IOException {
    byte[] header = new byte[HEADER_BYTES];
    if (offset >= 0 && offset <= archive.size() - HEADER_BYTES) {
      archive.read(offset, header, 0, HEADER_BYTES);
    }
    int lengths = Words.getInt(header, HEADER_BYTES - Integer.BYTES);
    byte[] ownName = new byte[lengths & 0xFFFF];
    long start = offset + HEADER_BYTES + ownName.length + (lengths >>> 16);
    if (Words.getInt(header, 0) != MAGIC
        || packedSize < 0
        || size < 0
        || packedSize > archive.size() - start) {
      throw Zip.damaged(new EOFException());
    }
    archive.read(offset + HEADER_BYTES, ownName, 0, ownName.length);
    // Only ASCII names are compared, since other names may be in any encoding.
    if (Slice.of(ownName).isAscii()
        && name.chars().allMatch(c -> c < 0x80)
        && !new String(ownName, US_ASCII).replace('\\', '/').equals(name.replace('\\', '/'))) {
      throw Zip.damaged(new IOException("a member has two names"));
    }
    return start;
  }

  private InputStream checked(InputStream bytes, Runnable closing) {
    CRC32 found = new CRC32();
    return new BulkInputStream() {
      private long length;

      @Override
      public int read(byte[] into, int from, int count) throws IOException {
        int read;
        try {
          read = bytes.read(into, from, count);
        } catch (UrlOnceException | InterruptedIOException e) {
          throw e;
        } catch (IOException | RuntimeException e) {
          throw Zip.damaged(e);
        }
        found.update(into, from, Math.max(0, read));
        length += Math.max(0, read);
        if (length > size || (read < 0 && (length < size || found.getValue() != crc))) {
          throw Zip.damaged(new IOException("a member's size or checksum is wrong"));
        }
        return read;
      }

      @Override
      public void close() {
        closing.run();
      }
    };
  }
}
