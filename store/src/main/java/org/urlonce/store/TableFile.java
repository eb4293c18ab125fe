package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.DirectSlice;
import org.rocksdb.EnvOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/** Writes changes, in rising order of their keys, as a file that RocksDB can take in. */
final class TableFile implements Closeable {
  private static final int LONGEST_DIRECT_KEY = 1 << 10;

  private final Path store;

  private final EnvOptions environment = new EnvOptions();
  private final SstFileWriter writer;
  private long keyBytes;

  private final Window key = new Window();
  private final Window time = new Window();

  TableFile(Path store, String path, Tuning tuning) throws IOException {
    this.store = store;

    this.writer = new SstFileWriter(environment, tuning.options);
    try {
      writer.open(path);
    } catch (RocksDBException e) {
      IOUtils.close(writer::close, environment::close, key, time);
      throw Keys.explain(store, e);
    }
  }

  /** The size of the keys so far, with a word each for their share of the filter. */
  long keyBytes() {
    return keyBytes;
  }

  void addAll(List<Transaction.Change> changes) throws IOException {
    for (Transaction.Change change : changes) {
      add(change);
    }
  }

  void add(Transaction.Change change) throws IOException {
    put(change.stored(), change.value());
  }

  /** Sets a key's value, or with none removes it. */
  void put(byte[] stored, byte @Nullable [] value) throws IOException {
    keyBytes += stored.length + 4 * Long.BYTES;
    try {
      if (value == null) {
        writer.delete(stored);
      } else if (stored.length <= LONGEST_DIRECT_KEY) {
        writer.put(key.show(stored), time.show(value));
      } else {
        writer.put(stored, value);
      }
    } catch (RocksDBException e) {
      throw Keys.explain(store, e);
    }
  }

  @Override
  public void close() throws IOException {
    try (environment;
        writer;
        key;
        time) {
      writer.finish();
    } catch (RocksDBException e) {
      throw Keys.explain(store, e);
    }
  }

  /** Memory that RocksDB reads in place. For an array or a buffer it would call back into Java. */
  private static final class Window implements Closeable {
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(LONGEST_DIRECT_KEY);
    private final DirectSlice slice = new DirectSlice(buffer, 0);
    private int length;

    DirectSlice show(byte[] bytes) {
      buffer.put(0, bytes);
      if (length != bytes.length) {
        length = bytes.length;
        slice.setLength(length);
      }
      return slice;
    }

    @Override
    public void close() {
      slice.close();
    }
  }
}
