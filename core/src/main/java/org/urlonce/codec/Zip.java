package org.urlonce.codec;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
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

  private Zip() {}

  /** Whether a file starts with the magic number of a zip member or of an empty archive. */
  public static boolean starts(RandomFile file) throws IOException {
    byte[] start = new byte[Integer.BYTES];
    file.read(0, start, 0, (int) Math.min(start.length, file.size()));
    return Words.getInt(start, 0) == ZipMember.MAGIC || Words.getInt(start, 0) == 0x06054B50;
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
                  entry.getName(),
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
