package org.urlonce.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Words;
import org.urlonce.disk.RandomFile;

/**
 * Lists the members of a zip archive. Commons Compress reads the archive's directory once, and each
 * {@link ZipMember} can then be opened by itself.
 */
public final class Zip {
  /** The memory of the library's objects, for each byte of the directory. */
  private static final int DIRECTORY_GROWTH = 12;

  /** What a part of a split archive is, and what would help. */
  public static final String SPLIT =
      "one part of a split zip archive; join the parts with zip -s 0, or with cat if they end in .001 and so on";

  private static final int END_MAGIC = 0x06054B50;
  private static final int END_BYTES = 22;
  private static final int LONGEST_COMMENT = 0xFFFF;

  private Zip() {}

  /**
   * Whether a file starts or ends as a zip archive does. Fails for the last part of a split
   * archive, which may start with anything.
   */
  public static boolean isArchive(RandomFile file) throws IOException {
    byte[] start = new byte[Integer.BYTES];
    file.read(0, start, 0, (int) Math.min(start.length, file.size()));
    byte[] end = new byte[(int) Math.min(file.size(), END_BYTES + LONGEST_COMMENT)];
    file.read(file.size() - end.length, end, 0, end.length);
    // The last record has the number of its part, and ends with a comment and that comment's
    // length.
    for (int at = end.length - END_BYTES; at >= 0; at--) {
      if (Words.getInt(end, at) == END_MAGIC
          && Words.getInt(end, at + END_BYTES - Integer.BYTES) >>> 16
              == end.length - at - END_BYTES) {
        int part = Words.getInt(end, at + Integer.BYTES) & 0xFFFF;
        if (part > 0 && part < 0xFFFF) {
          throw new IOException("this is " + SPLIT);
        }
        return true;
      }
    }
    return Words.getInt(start, 0) == ZipMember.MAGIC;
  }

  /** The name's encoding is not stored reliably, and CP437 is the format's default. */
  private static String nameOf(ZipArchiveEntry entry) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(entry.getRawName())).toString();
    } catch (CharacterCodingException e) {
      return new String(entry.getRawName(), Charset.forName("IBM437"));
    }
  }

  /** The files in an archive, without its folders and symbolic links. */
  public static List<ZipMember> list(RandomFile file, long memory) throws IOException {
    List<ZipMember> members = new ArrayList<>();
    Channel channel = new Channel(file, memory / DIRECTORY_GROWTH);
    try (ZipFile archive =
        ZipFile.builder().setSeekableByteChannel(channel).setIgnoreLocalFileHeader(true).get()) {
      for (ZipArchiveEntry entry : Collections.list(archive.getEntries())) {
        if (!entry.isDirectory() && !entry.isUnixSymlink()) {
          members.add(
              new ZipMember(
                  nameOf(entry),
                  entry.getLocalHeaderOffset(),
                  entry.getGeneralPurposeBit().usesEncryption()
                      ? ZipMember.ENCRYPTED
                      : entry.getMethod(),
                  entry.getCompressedSize(),
                  entry.getSize(),
                  entry.getCrc()));
        }
      }
    } catch (IOException | RuntimeException e) {
      throw channel.failure != null ? channel.failure : damaged(e);
    }
    long left = file.size();
    for (ZipMember member : members) {
      // Members that share their bytes could unpack to any size.
      if ((left -= member.packedSize()) < 0) {
        throw damaged(new IOException("its members overlap"));
      }
    }
    return members;
  }

  static IOException damaged(Exception cause) {
    return new IOException("this zip archive is cut short or damaged", cause);
  }

  /** A file as the channel that the library needs. It fails once too many bytes have been read. */
  private static final class Channel implements SeekableByteChannel {
    private final RandomFile file;
    private long allowed;
    private long position;

    /**
     * The error of a failed read, kept here because the library wraps it in a message of its own.
     */
    private @Nullable IOException failure;

    Channel(RandomFile file, long allowed) {
      this.file = file;
      this.allowed = allowed;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
      if (position >= file.size()) {
        return -1;
      }
      byte[] bytes = new byte[(int) Math.min(into.remaining(), file.size() - position)];
      Heap.makeRoom(0);
      try {
        if ((allowed -= bytes.length) < 0) {
          throw new IOException(
              "this zip archive has too many members for the memory; unzip it, or give a larger --memory");
        }
        file.read(position, bytes, 0, bytes.length);
      } catch (IOException e) {
        failure = e;
        throw e;
      }
      position += bytes.length;
      into.put(bytes);
      return bytes.length;
    }

    @Override
    public long position() {
      return position;
    }

    @Override
    public SeekableByteChannel position(long wanted) throws IOException {
      if (wanted < 0) {
        throw new EOFException();
      }
      position = wanted;
      return this;
    }

    @Override
    public long size() {
      return file.size();
    }

    @Override
    public int write(ByteBuffer from) {
      throw new UnsupportedOperationException();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
