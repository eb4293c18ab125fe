package org.urlonce.spark;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.urlonce.codec.Text;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Head;
import org.urlonce.format.Lines;
import org.urlonce.read.Source;

/** A file in any of Hadoop's file systems, or the lines of it that start between two offsets. */
final class HadoopSource extends Source {
  private static final int PROBE = 16 << 10;

  private final Configuration hadoop;
  private final URI uri;
  private final String name;
  private final long fileSize;
  private final long start;
  private final long end;

  /** A whole file that is yet to be recognised. */
  HadoopSource(Configuration hadoop, FileStatus file, String name, long marks) {
    this(hadoop, file.getPath().toUri(), name, file.getLen(), marks, 0, file.getLen());
  }

  /** A part of a file that the driver has recognised. Only the first part has the head. */
  HadoopSource(Configuration hadoop, Split.File file, long start, long end) {
    this(hadoop, file.uri(), file.name(), file.size(), file.marks(), start, end);
    recognize(file.encoding(), start == 0 ? file.head() : new Head(file.head().layout()));
  }

  private HadoopSource(
      Configuration hadoop, URI uri, String name, long fileSize, long marks, long start, long end) {
    super(marks);
    this.hadoop = hadoop;
    this.uri = uri;
    this.name = name;
    this.fileSize = fileSize;
    this.start = start;
    this.end = end;
  }

  /** What tasks are told of it. */
  Split.File file() {
    return new Split.File(uri, name, fileSize, marks(), encoding(), head());
  }

  /** Whether a line can be found from any offset, and read without the lines before it. */
  boolean canSplit() {
    return encoding().verbatim() && layout().splitsAnywhere();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long size() {
    return end - start;
  }

  @Override
  protected InputStream open() throws IOException {
    Path path = new Path(uri);
    if (path.getFileSystem(hadoop).getFileStatus(path).getLen() < fileSize) {
      throw changed();
    }
    FSDataInputStream in = path.getFileSystem(hadoop).open(path);
    try {
      long to = lineStart(in, end);
      long from = lineStart(in, start);
      in.seek(from);
      return BoundedInputStream.builder().setInputStream(in).setMaxCount(to - from).get();
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  @Override
  public RandomFile openRandom() throws IOException {
    Path path = new Path(uri);
    FSDataInputStream in = path.getFileSystem(hadoop).open(path);
    return new RandomFile() {
      @Override
      public long size() {
        return fileSize;
      }

      @Override
      public void read(long position, byte[] into, int from, int count) throws IOException {
        in.readFully(position, into, from, count);
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  /** In the middle of a file, nothing is a signature. */
  @Override
  protected Text decode(InputStream raw, long windowLimit) throws IOException {
    return start == 0 ? super.decode(raw, windowLimit) : new Text(raw, Text.Encoding.PLAIN);
  }

  /** The first start of a line at this offset or after it. */
  private long lineStart(FSDataInputStream in, long offset) throws IOException {
    byte[] probe = new byte[PROBE];
    for (long at = offset - 1; offset > 0 && offset < fileSize; at += PROBE - Lines.LONGEST_END) {
      int length = (int) Math.min(PROBE, fileSize - at);
      in.readFully(at, probe, 0, length);
      int next = layout().newSplitter().guessStart(probe, length, at + length == fileSize);
      if (next > 0 || at + length == fileSize) {
        return next > 0 ? at + next : fileSize;
      }
    }
    return offset;
  }
}
