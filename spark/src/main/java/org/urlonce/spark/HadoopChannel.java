package org.urlonce.spark;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * One of Hadoop's streams as a channel. It seeks only where it must, so a read in order stays one
 * request.
 */
final class HadoopChannel implements SeekableByteChannel {
  private final FSDataInputStream file;
  private final long size;
  private final java.nio.channels.ReadableByteChannel reader;

  HadoopChannel(FSDataInputStream file, long size) {
    this.file = file;
    this.size = size;
    this.reader = Channels.newChannel(file);
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    if (!into.hasArray()) {
      return reader.read(into);
    }
    int count = file.read(into.array(), into.arrayOffset() + into.position(), into.remaining());
    into.position(into.position() + Math.max(0, count));
    return count;
  }

  @Override
  public long position() throws IOException {
    return file.getPos();
  }

  @Override
  public SeekableByteChannel position(long position) throws IOException {
    if (position != file.getPos()) {
      file.seek(position);
    }
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long length) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return reader.isOpen();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
