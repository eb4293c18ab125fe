package org.urlonce.read;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.Disk;
import org.urlonce.format.Layout;
import org.urlonce.work.Workers;

/** Turns keys that a method holds in memory into a list that the next method reads. */
public final class KeyCarrier implements Closeable {
  private final ChunkIndex journal;
  private final int chunkBytes;
  private final Source source;
  private final Bytes keys = new Bytes();

  KeyCarrier(ChunkIndex journal, int chunkBytes, long marks) {
    this.journal = journal;
    this.chunkBytes = chunkBytes;
    this.source =
        new PipeSource(new Disk(), "earlier keys", InputStream::nullInputStream, Format.RAW, marks);
    source.setLayout(new Layout.KeyList());
  }

  public void add(Slice key) throws IOException {
    int size = key.length() + Integer.BYTES;
    if (keys.length() + size > chunkBytes) {
      close();
    }
    if (size > chunkBytes) {
      journal.addWhole(source, new Slice().set(keys.addVarLong(key.length())), key);
      keys.clear();
    } else {
      keys.addSized(key);
    }
  }

  /** Writes the keys that are still held. */
  @Override
  public void close() throws IOException {
    Workers.checkInterrupt();
    if (keys.length() > 0) {
      journal.addWhole(source, new Slice().set(keys));
      keys.clear();
    }
  }
}
