package org.urlonce.split;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.apache.commons.io.IOUtils;
import org.urlonce.FileStore;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.Text;
import org.urlonce.disk.RandomFile;
import org.urlonce.read.chunk.RecordStarts;
import org.urlonce.read.source.Source;

/** A file of a {@link FileStore}, or the records of it that start between two offsets. */
final class StoreSource extends Source {
  private final FileStore files;
  private final FileStore.Entry entry;
  private final long start;
  private final long end;

  /** A whole file that is yet to be recognised. */
  StoreSource(FileStore files, FileStore.Entry entry, long marks) {
    this(files, entry, marks, 0, entry.size());
  }

  StoreSource(FileStore files, FileStore.Entry entry, long marks, long start, long end) {
    super(marks);
    this.files = files;
    this.entry = entry;
    this.start = start;
    this.end = end;
  }

  FileStore.Entry entry() {
    return entry;
  }

  @Override
  public String name() {
    return entry.name();
  }

  @Override
  public long size() {
    return end - start;
  }

  @Override
  protected boolean isReadAgainHere() {
    return false;
  }

  @Override
  public RandomFile openRandom() throws IOException {
    SeekableByteChannel channel = files.open(entry.location());
    return new RandomFile() {
      @Override
      public long size() {
        return entry.size();
      }

      @Override
      public synchronized void read(long position, byte[] into, int from, int count)
          throws IOException {
        try {
          IOUtils.readFully(channel.position(position), ByteBuffer.wrap(into, from, count));
        } catch (EOFException e) {
          throw changed();
        } catch (IOException e) {
          throw UrlOnceException.about(name(), e);
        }
      }

      @Override
      public void close() throws IOException {
        channel.close();
      }
    };
  }

  @Override
  public InputStream open() throws IOException {
    RandomFile file = openRandom();
    try {
      long to = recordStart(file, end);
      return file.stream(recordStart(file, start), to);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /**
   * A split that starts in the middle of a file is plain text, even if its first bytes look like a
   * compression signature or a byte-order mark.
   */
  @Override
  public Text decode(InputStream raw, long windowLimit, int threads) throws IOException {
    return start == 0
        ? super.decode(raw, windowLimit, threads)
        : new Text(raw, Text.Encoding.PLAIN);
  }

  private long recordStart(RandomFile file, long offset) throws IOException {
    return offset == 0 || offset == entry.size()
        ? offset
        : new RecordStarts().next(file, layout().newSplitter(), offset, entry.size());
  }
}
