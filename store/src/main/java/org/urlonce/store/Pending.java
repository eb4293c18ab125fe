package org.urlonce.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/**
 * Uncommitted changes to single keys, which lookups see on top of the committed keys. More changes
 * can be made while a commit is written. Each is looked up and made in one step, under this
 * object's lock.
 */
final class Pending {
  private final Storage storage;
  private final Object oneCommit = new Object();
  private Layer open = new Layer();
  private Layer beingWritten = new Layer();

  /** The number of committed keys when the commit of {@link #beingWritten} began. */
  private long keysBefore;

  /** The size of {@link #open}, which can be read without waiting for a lookup. */
  private volatile long bytes;

  /** A key's stamp before and after a layer's changes. Null means that there is no such key. */
  private record Update(@Nullable Stamp before, @Nullable Stamp after) {
    Update then(Update later) {
      return new Update(before, later.after);
    }

    int growth() {
      return Change.growth(before, after);
    }
  }

  /**
   * The changes for one commit. Keys are strings with one character for each byte, so they sort as
   * the store's keys do.
   */
  private static final class Layer {
    final Map<String, Update> updates = new HashMap<>();
    long growth;
    long bytes;

    void put(String key, Update update) {
      updates.merge(key, update, Update::then);
      growth += update.growth();
      bytes += key.length() + LocalTransaction.OBJECT_BYTES;
    }
  }

  Pending(Storage storage) {
    this.storage = storage;
  }

  synchronized boolean contains(Lookup url) throws IOException {
    return storage.age().knows(find(url.key().toLatin1(), url), System.currentTimeMillis());
  }

  synchronized boolean add(Lookup url) throws IOException {
    String key = url.key().toLatin1();
    Stamp old = find(key, url);
    long now = System.currentTimeMillis();
    boolean isNew = !storage.age().knows(old, now);
    if (isNew) {
      put(key, new Update(old, Stamp.of(now)));
    }
    return isNew;
  }

  synchronized boolean forget(Lookup url) throws IOException {
    String key = url.key().toLatin1();
    Stamp old = find(key, url);
    // Even a key that is not there is removed, since a server's client may have added it.
    put(key, new Update(old, null));
    return storage.age().knows(old, System.currentTimeMillis());
  }

  /** The number of keys, with all changes. */
  synchronized long size() throws IOException {
    return open.growth
        + (beingWritten.updates.isEmpty()
            ? storage.keys().count()
            : keysBefore + beingWritten.growth);
  }

  /** About how much the next commit has to write. */
  long bytes() {
    return bytes;
  }

  /** Commits the changes so far. If that fails, they stay pending. */
  void commit() throws IOException {
    synchronized (oneCommit) {
      try (Transaction transaction = storage.begin()) {
        Map<String, Update> layer = beginWriting();
        boolean written = false;
        try {
          write(layer, transaction);
          written = true;
        } finally {
          endWriting(written);
        }
      }
    }
  }

  /**
   * Runs an action that commits other changes than these, while no other commit is made. Keys can
   * still be added meanwhile.
   *
   * @param mayChange picks all the keys that the action may change
   */
  <T> T commitOthers(Predicate<String> mayChange, IOSupplier<T> action) throws IOException {
    synchronized (oneCommit) {
      T result = action.get();
      lookUpAgain(mayChange);
      return result;
    }
  }

  /**
   * The same for changes in rising order of their keys. Returns by how much the store has grown.
   */
  long commitOthers(List<Change> changes) throws IOException {
    String first = changes.isEmpty() ? "" : changes.get(0).key().toLatin1();
    String last = changes.isEmpty() ? "" : changes.get(changes.size() - 1).key().toLatin1();
    return commitOthers(
        key -> key.compareTo(first) >= 0 && key.compareTo(last) <= 0,
        () -> storage.commit(changes));
  }

  /** Commits, and warms the store up before any other commit begins. */
  void warmUp() throws IOException {
    synchronized (oneCommit) {
      commit();
      storage.warmUp();
    }
  }

  /** Waits for a commit that is under way, and drops the other changes. */
  void clear() {
    synchronized (oneCommit) {
      synchronized (this) {
        setOpen(new Layer());
      }
    }
  }

  /** Drops the changes, and closes the store while no commit or lookup is under way. */
  void close() throws IOException {
    synchronized (oneCommit) {
      synchronized (this) {
        clear();
        storage.close();
      }
    }
  }

  private @Nullable Stamp find(String key, Lookup url) throws IOException {
    Update update = open.updates.get(key);
    update = update != null ? update : beingWritten.updates.get(key);
    return update != null ? update.after() : url.committed(storage);
  }

  private void put(String key, Update update) {
    open.put(key, update);
    setOpen(open);
  }

  private void setOpen(Layer layer) {
    open = layer;
    bytes = layer.bytes;
  }

  private static void write(Map<String, Update> layer, Transaction transaction) throws IOException {
    try (Transaction.Range range = transaction.openRange()) {
      for (Map.Entry<String, Update> each :
          layer.entrySet().stream().sorted(Map.Entry.comparingByKey()).toList()) {
        Update update = each.getValue();
        range.add(Change.to(bytesOf(each.getKey()), update.after()), update.before());
      }
    }
    transaction.commit();
  }

  /** Puts right what the open changes know of the committed keys, so that the count stays right. */
  private synchronized void lookUpAgain(Predicate<String> mayHaveChanged) throws IOException {
    for (Map.Entry<String, Update> each : open.updates.entrySet()) {
      if (mayHaveChanged.test(each.getKey())) {
        Update fresh = new Update(storage.find(bytesOf(each.getKey())), each.getValue().after());
        open.growth += fresh.growth() - each.setValue(fresh).growth();
      }
    }
  }

  private synchronized Map<String, Update> beginWriting() throws IOException {
    keysBefore = storage.keys().count();
    beingWritten = open;
    setOpen(new Layer());
    return beingWritten.updates;
  }

  private synchronized void endWriting(boolean written) {
    if (!written) {
      open.updates.forEach(beingWritten::put);
      setOpen(beingWritten);
    }
    beingWritten = new Layer();
  }

  private static Slice bytesOf(String key) {
    return Slice.of(key.getBytes(ISO_8859_1));
  }
}
