package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.DirectSlice;
import org.rocksdb.EnvOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;
import org.urlonce.bytes.Slice;

/** Writes entries, in rising order of their names, as a file that RocksDB can take in. */
final class TableFile implements Closeable {
  private static final int LONGEST_DIRECT_KEY = 1 << 10;

  /** A key's share of the filter, while that is being built. */
  private static final int FILTER_BYTES = 4 * Long.BYTES;

  /** A name that fills a block may stand whole in the index, which is copied while it is built. */
  private static final int INDEX_COPIES = 4;

  private final Path store;
  private final EnvOptions environment = new EnvOptions();
  private final SstFileWriter writer;
  private final Window key = new Window(LONGEST_DIRECT_KEY);
  private final Window value = new Window(LONGEST_DIRECT_KEY);
  private long keyBytes;

  TableFile(Path store, String path, Options options) throws IOException {
    this.store = store;
    this.writer = new SstFileWriter(environment, options);
    try {
      writer.open(path);
    } catch (RocksDBException e) {
      IOUtils.close(writer::close, environment::close, key, value);
      throw Keys.explain(store, e);
    }
  }

  /** The size of the keys so far, with their shares of the filter. */
  long keyBytes() {
    return keyBytes;
  }

  /**
   * Sets a key's stamp, or removes the key if the stamp is null. The usual case makes no garbage.
   */
  void add(Slice text, @Nullable Stamp stamp) throws IOException {
    int length = text.length();
    if (stamp == null || length >= LONGEST_DIRECT_KEY) {
      add(Entry.of(text, stamp));
      return;
    }
    keyBytes += length + FILTER_BYTES;
    key.buffer.put(0, Entry.KEY).put(1, text.array, text.from, length);
    value.buffer.put(0, stamp.bytes());
    try {
      writer.put(key.first(1 + length), value.first(stamp.bytes().length));
    } catch (RocksDBException e) {
      throw Keys.explain(store, e);
    }
  }

  void add(Entry entry) throws IOException {
    byte[] name = entry.name();
    byte[] content = entry.value();
    keyBytes +=
        (long) name.length * (name.length > Tuning.BLOCK_BYTES / 4 ? INDEX_COPIES : 1)
            + (content == null ? 0 : content.length)
            + FILTER_BYTES;
    try {
      if (content == null) {
        writer.delete(name);
      } else {
        writer.put(name, content);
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
        value) {
      writer.finish();
    } catch (RocksDBException e) {
      throw Keys.explain(store, e);
    }
  }

  /**
   * Native memory that RocksDB reads in place. If it were given an array or a {@code ByteBuffer},
   * it would call back into Java.
   */
  private static final class Window implements Closeable {
    final ByteBuffer buffer;
    private final @Nullable DirectSlice[] slices;

    Window(int bytes) {
      buffer = ByteBuffer.allocateDirect(bytes);
      slices = new DirectSlice[bytes + 1];
    }

    DirectSlice first(int bytes) {
      DirectSlice slice = slices[bytes];
      if (slice == null) {
        slice = new DirectSlice(buffer, bytes);
        slices[bytes] = slice;
      }
      return slice;
    }

    @Override
    public void close() {
      Arrays.stream(slices).filter(Objects::nonNull).forEach(DirectSlice::close);
    }
  }
}
