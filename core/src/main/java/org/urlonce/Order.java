package org.urlonce;

import java.io.Serializable;
import java.util.function.UnaryOperator;

/** The order of the output. It never changes which keys count as equal. */
public sealed interface Order extends Serializable {
  /** The order of the input. */
  Order INPUT = Builtin.INPUT;

  /** Unsigned byte order of the keys. */
  Order KEY = Builtin.KEY;

  /** By host labels from the right, then by key. */
  Order HOST = Builtin.HOST;

  /** The most frequent first, then by key. */
  Order COUNT = Builtin.COUNT;

  /**
   * In unsigned byte order of what a function gives for each key, then by key. The function is
   * called from several threads, and must always give the same bytes for one key.
   */
  static Order by(UnaryOperator<byte[]> sortBytes) {
    return new Custom(sortBytes);
  }

  /** The orders that the command offers. */
  enum Builtin implements Order {
    INPUT,
    KEY,
    HOST,
    COUNT
  }

  /** An order of the caller's own. */
  record Custom(UnaryOperator<byte[]> sortBytes) implements Order {}
}
