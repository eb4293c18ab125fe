package org.urlonce.write;

import org.urlonce.Order;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.url.HostOrder;

/**
 * Makes the bytes that a record sorts by, for one thread. They end with the key, so two are equal
 * just when their keys are.
 *
 * <pre>
 * no key     = 0, position
 * with a key = 1, what the order gives with each 0 as 0 1, then 0 0, then the key
 * </pre>
 *
 * Plain lines in the order of their keys need none of this, and sort by the key alone.
 */
final class SortKeys {
  private static final int KEPT_BYTES = 1 << 16;

  private final Order order;
  private final boolean bare;
  private final Bytes sortKey = new Bytes();
  private final Bytes orderBytes = new Bytes();

  SortKeys(Order order, boolean plainLines) {
    this.order = order;
    this.bare = plainLines && order.equals(Order.KEY);
  }

  /** Moves a slice from a key that occurs so often to its sort key. */
  void encode(Slice key, long count) {
    if (bare) {
      return;
    }
    orderBytes.clearAndShrink(KEPT_BYTES);
    if (order.equals(Order.HOST)) {
      HostOrder.add(key, orderBytes);
    } else if (order.equals(Order.COUNT)) {
      orderBytes.addSortable(~count);
    } else if (order instanceof Order.Custom custom) {
      orderBytes.add(custom.sortBytes().apply(key.toArray()));
    }
    sortKey.clear().add(1);
    for (int at = 0; at < orderBytes.length(); at++) {
      sortKey.add(orderBytes.array()[at]);
      if (orderBytes.array()[at] == 0) {
        sortKey.add(1);
      }
    }
    key.set(sortKey.add(0).add(0).add(key));
  }

  /** Points a slice at the sort key of a record that has no key. */
  void encodeKeyless(long position, Slice into) {
    into.set(sortKey.clear().add(0).addSortable(position));
  }

  /** Moves a slice from a sort key to the key in it. */
  Slice decode(Slice sortKey) {
    if (!bare) {
      do {
        sortKey.from = sortKey.find(0) + 2;
      } while (sortKey.array[sortKey.from - 1] != 0);
    }
    return sortKey;
  }

  /** Lets go of what a huge key made grow. */
  void shrink() {
    sortKey.clearAndShrink(KEPT_BYTES);
  }
}
