package org.urlonce.write;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Compressor;
import org.urlonce.disk.DiskFile;
import org.urlonce.publish.Folder;
import org.urlonce.work.Turnstile;

/** One file of an output. It is made by its first write, and its writes take turns. */
final class OutputFile implements Closeable {
  private final Folder folder;
  private final String name;
  private final Compression compression;
  private final int threads;
  private final Turnstile order = new Turnstile();

  private final boolean isFinished;
  private long tickets;
  private volatile @Nullable OutputStream stream;
  private @Nullable Compressor compressor;

  OutputFile(Folder folder, String name, Compression compression, int threads) throws IOException {
    this.folder = folder;
    this.name = name;
    this.compression = compression;
    this.threads = threads;
    this.isFinished = folder.has(name);
  }

  /** The next ticket in the file's order, for one write or for its end. */
  long nextTicket() {
    return tickets++;
  }

  /**
   * Compresses or copies some text beside the other threads, and then writes it in its turn.
   *
   * @param room the calling thread's own buffer for compressed bytes
   */
  void write(long ticket, Slice text, Bytes room, DirectWrites direct) throws IOException {
    if (isFinished) {
      return;
    } else if (compression == Compression.NONE
        && stream instanceof DiskFile file
        && direct.fits(text)) {
      // Only the first write sets the stream, so a thread that does not see it yet goes the slow
      // way.
      direct.write(text, order, ticket, file::write);
    } else {
      Slice prepared = Compressor.prepare(compression, text, room.clear());
      order.inTurn(ticket, () -> compressor().write(text, prepared));
    }
  }

  /** Ends the file, after all writes with earlier tickets. */
  void finish(long ticket) throws IOException {
    if (!isFinished) {
      order.await(ticket);
      compressor().finish();
      close();
      folder.finish(name);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(compressor, stream);
  }

  private Compressor compressor() throws IOException {
    if (compressor == null) {
      stream = folder.create(name);
      compressor = new Compressor(compression, stream, threads);
    }
    return compressor;
  }
}
