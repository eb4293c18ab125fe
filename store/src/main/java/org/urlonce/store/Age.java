package org.urlonce.store;

import org.jspecify.annotations.Nullable;

/** How long a store takes a key as known, from when the key was first seen. */
record Age(long millis) {
  static final Age NONE = new Age(Long.MAX_VALUE);

  boolean isSet() {
    return millis < Long.MAX_VALUE;
  }

  /** Whether a key with this stamp, or with none, is known at the time {@code now}. */
  boolean knows(@Nullable Stamp stamp, long now) {
    return stamp != null && now - stamp.time() < millis;
  }
}
