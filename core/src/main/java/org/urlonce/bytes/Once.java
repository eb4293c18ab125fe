package org.urlonce.bytes;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that the first thread to ask for it makes. */
final class Once<T> {
  private final Supplier<T> maker;
  private @Nullable T value;

  Once(Supplier<T> maker) {
    this.maker = maker;
  }

  synchronized T get() {
    value = value != null ? value : maker.get();
    return value;
  }
}
