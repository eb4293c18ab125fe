package org.urlonce.store;

import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/**
 * What a command, a client or a program wants done to one key. It says nothing of what the key
 * holds now, so it is still right when it is made later, or by another process.
 */
record Change(Change.Kind kind, Slice key, Stamp stamp) {
  /** What is done with the stamp. */
  enum Kind {
    SET,
    /** Keeps the earlier of two stamps, or the later in a store with an age. */
    MERGE,
    REMOVE,
    /** Removes the key only if it still has this stamp, and so was not added again meanwhile. */
    REMOVE_UNCHANGED
  }

  private static final Stamp UNUSED = Stamp.of(0);

  /** Sets a key's stamp, or removes the key if the stamp is null. */
  static Change to(Slice key, @Nullable Stamp stamp) {
    return stamp == null ? new Change(Kind.REMOVE, key, UNUSED) : new Change(Kind.SET, key, stamp);
  }

  /** By how much the number of keys grows if a key goes from one stamp to another: 1, 0 or -1. */
  static int growth(@Nullable Stamp before, @Nullable Stamp after) {
    return (after == null ? 0 : 1) - (before == null ? 0 : 1);
  }

  /** The key's stamp after this change. Null, here and in {@code old}, means no such key. */
  @Nullable Stamp applyTo(@Nullable Stamp old, Age age) {
    return switch (kind) {
      case SET -> stamp;
      case MERGE ->
          old == null || (age.isSet() ? stamp.time() > old.time() : stamp.time() < old.time())
              ? stamp
              : old;
      case REMOVE -> null;
      case REMOVE_UNCHANGED -> stamp.equals(old) ? null : old;
    };
  }
}
