package org.urlonce.spark;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.urlonce.Compression;
import org.urlonce.Format;
import org.urlonce.codec.Text;
import org.urlonce.read.Source;

/** A file in any of Hadoop's file systems, or the lines of it that start between two offsets. */
final class HadoopSource extends Source {
  private final Configuration hadoop;
  private final Split.File file;
  private final long start;
  private final long end;

  HadoopSource(Configuration hadoop, Split.File file) {
    this(hadoop, file, 0, file.size());
  }

  HadoopSource(Configuration hadoop, Split.File file, long start, long end) {
    super(file.format(), file.marks());
    this.hadoop = hadoop;
    this.file = file;
    this.start = start;
    this.end = end;
  }

  Split.File file() {
    return file;
  }

  /** Whether a line can be found from any offset, and read without the lines before it. */
  boolean canSplit() throws IOException {
    if (format().isTable() || file.compression() != Compression.NONE) {
      return false;
    }
    try (InputStream raw = open()) {
      return Text.open(raw, 0).verbatim();
    }
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long size() {
    return end - start;
  }

  @Override
  public boolean isPipe() {
    return false;
  }

  @Override
  public Compression compression() {
    return file.compression();
  }

  @Override
  protected InputStream open() throws IOException {
    Path path = new Path(file.uri());
    if (path.getFileSystem(hadoop).getFileStatus(path).getLen() < file.size()) {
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

  /** In the middle of a file, nothing is a signature. */
  @Override
  protected Text decode(InputStream raw, long windowLimit) throws IOException {
    return start == 0
        ? super.decode(raw, windowLimit)
        : new Text(raw, Compression.NONE, false, true);
  }

  /** The first start of a line at this offset or after it. */
  private long lineStart(FSDataInputStream in, long offset) throws IOException {
    if (offset == 0 || offset == file.size()) {
      return offset;
    }
    in.seek(offset - 1);
    InputStream bytes = new BufferedInputStream(in);
    for (int previous = bytes.read(), next; offset < file.size(); previous = next, offset++) {
      next = bytes.read();
      if (previous == '\n' || (previous == '\r' && next != '\n' && format() != Format.RAW)) {
        break;
      }
    }
    return offset;
  }
}
