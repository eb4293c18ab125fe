package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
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

  /** RocksDB reads these in place, and would make two copies of an array. */
  private final ByteBuffer directKey = ByteBuffer.allocateDirect(LONGEST_DIRECT_KEY);

  private final ByteBuffer directValue = ByteBuffer.allocateDirect(2 * Long.BYTES);

  TableFile(Path store, String path, Tuning tuning) throws IOException {
    this.store = store;

    this.writer = new SstFileWriter(environment, tuning.options);
    try {
      writer.open(path);
    } catch (RocksDBException e) {
      writer.close();
      environment.close();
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
        writer.put(directKey.clear().put(stored).flip(), directValue.clear().put(value).flip());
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
        writer) {
      writer.finish();
    } catch (RocksDBException e) {
      throw Keys.explain(store, e);
    }
  }
}
