package org.urlonce.store;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/**
 * A URL whose key may be looked up in the background: see {@link SeenStore#lookUp}. Its methods do
 * what the store's methods of the same names do, at the time when they are called.
 */
public final class Lookup {
  private final Pending pending;
  private final Slice key;
  private final AtomicReference<State> state = new AtomicReference<>(State.UNCLAIMED);

  /** What was found, and in which {@linkplain Storage#version version}, or -1 if in none. */
  private @Nullable Stamp found;

  private long version = -1;

  private enum State {
    UNCLAIMED,
    READING,
    DONE
  }

  Lookup(Pending pending, byte[] key) {
    this.pending = pending;
    this.key = Slice.of(key);
  }

  /** The number of bytes in the URL's key. */
  public int keyLength() {
    return key.length();
  }

  /** Adds the URL, and says whether it is new. */
  public boolean add() throws IOException {
    return pending.add(this);
  }

  /** Whether the URL was added. */
  public boolean contains() throws IOException {
    return pending.contains(this);
  }

  /** Makes the URL new again, and says whether it was there. */
  public boolean forget() throws IOException {
    return pending.forget(this);
  }

  Slice key() {
    return key;
  }

  boolean isClaimed() {
    return state.get() != State.UNCLAIMED;
  }

  /** Reads the key's committed stamp ahead of its use, unless another thread has begun to. */
  void prefetch(Storage storage) {
    if (state.compareAndSet(State.UNCLAIMED, State.READING)) {
      try {
        long before = storage.version();
        found = storage.find(key);
        version = before;
      } catch (IOException e) {
        // The thread that needs the stamp reads it again, and reports the failure.
      } finally {
        state.set(State.DONE);
      }
    }
  }

  /** The key's committed stamp, or null. */
  @Nullable Stamp committed(Storage storage) throws IOException {
    // If another thread is reading, this one does not wait, since that thread may lose its core.
    boolean isRead = state.compareAndExchange(State.UNCLAIMED, State.DONE) == State.DONE;
    return isRead && version == storage.version() ? found : storage.find(key);
  }
}
