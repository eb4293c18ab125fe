package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.Optional;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Workers;

/** Goes through all keys of a store, in byte order. A second pass sees what the first one saw. */
final class Scan implements Closeable {
  private static final int SORT_BYTES = 4 << 20;

  private final Storage storage;
  private final EntryReader entries;
  private long count;

  /** Receives one key after another. The key is valid only during the call. */
  interface Visitor {
    void visit(Slice key, Stamp stamp) throws IOException;
  }

  Scan(Storage storage) throws IOException {
    this.storage = storage;
    this.entries = new EntryReader(storage);
  }

  /** Visits all keys of a store, and returns their number. Fails if the store counts otherwise. */
  static long all(Storage storage, Visitor visitor) throws IOException {
    try (Scan scan = new Scan(storage)) {
      scan.forEach(visitor);
      scan.checkCount();
      return scan.count;
    }
  }

  void forEach(Visitor visitor) throws IOException {
    count = 0;
    if (entries.isEmpty()) {
      return;
    }
    try (ExternalSort longKeys =
        new ExternalSort(storage.folder().forTemporaryFiles(), SORT_BYTES)) {
      for (entries.seek(new byte[] {Entry.LONG_KEY}); isAt(Entry.LONG_KEY); entries.next()) {
        byte[] value = entries.value();
        longKeys.add(Entry.keyInValue(value), Slice.of(Entry.stampInValue(value).bytes()), 0);
      }
      entries.seek(new byte[] {Entry.KEY});
      longKeys.drain(
          (key, stamp) -> {
            visitBefore(Entry.nameOf(key), visitor);
            visitor.visit(key, new Stamp(stamp.toArray()));
            count++;
          });
      visitBefore(new byte[] {Entry.LONG_KEY}, visitor);
    }
  }

  /** After a pass, says how the store's own count is wrong, if it is. */
  Optional<String> miscount() throws IOException {
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    entries.seek(Entry.COUNTERS);
    long counted = Keys.Counters.of(entries.value()).keys();
    return count == counted || entries.wasReopened()
        ? Optional.empty()
        : Optional.of("it has " + count + " keys where it should have " + counted);
  }

  void checkCount() throws IOException {
    Optional<String> fault = miscount();
    if (fault.isPresent()) {
      throw Storage.damaged(
          storage.directory(), fault.get() + "; seen merge into a new store mends that");
    }
  }

  @Override
  public void close() throws IOException {
    entries.close();
  }

  private void visitBefore(byte[] bound, Visitor visitor) throws IOException {
    for (; isAt(Entry.KEY) && Arrays.compareUnsigned(entries.name(), bound) < 0; entries.next()) {
      visitor.visit(Entry.keyInName(entries.name()), new Stamp(entries.value()));
      count++;
    }
  }

  private boolean isAt(byte kind) throws InterruptedIOException {
    Workers.checkInterrupt();
    return entries.name()[0] == kind;
  }
}
