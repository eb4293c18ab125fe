package org.urlonce.write;

import org.urlonce.Order;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.KeyFinder;
import org.urlonce.key.KeyPlan;
import org.urlonce.url.Hosts;

/**
 * Makes the bytes that a record sorts by, for one thread. Two sort keys are equal exactly when the
 * records' keys are, unless several records of a key survive.
 *
 * <pre>
 * no key     = 0, position
 * with a key = 1, what the order gives, the key[, position]
 * </pre>
 *
 * A cluster sorts its shards into input order. In that order, "what the order gives" is the
 * record's position, also for a record with no key. The part in brackets is there if several
 * records of a key survive. A part of variable length is terminated if another follows it: see
 * {@link Bytes#addTerminated}. Plain lines in the order of their keys need none of this, and sort
 * by the key alone.
 */
public final class SortKeys {
  private static final int KEPT_BYTES = 1 << 16;
  private static final int TERMINATOR_BYTES = 2;

  private final Order order;
  private final boolean severalSurvive;
  private final boolean isCompound;
  private final boolean bare;
  private final Hosts hosts = new Hosts(true);
  private final Slice scratch = new Slice();
  private final Bytes sortKey = new Bytes();
  private final Bytes orderBytes = new Bytes();
  private final Bytes unescaped = new Bytes();

  /**
   * What decides the form of a job's sort keys.
   *
   * @param order that of the output
   * @param keys how keys are made
   * @param severalSurvive whether a key may keep more than one record
   * @param plainLines whether the inputs are files of plain lines
   */
  public record Shape(Order order, KeyPlan keys, boolean severalSurvive, boolean plainLines) {}

  public SortKeys(Shape shape) {
    this.order = shape.order();
    this.severalSurvive = shape.severalSurvive();
    this.isCompound = shape.keys().isCompound();
    this.bare = shape.plainLines() && order.equals(Order.KEY) && !severalSurvive;
  }

  /**
   * Points a slice that holds a key at the sort key of its record. The key occurs {@code count}
   * times, and the record is at {@code position}.
   */
  void encode(Slice key, long count, long position) {
    if (bare) {
      return;
    }
    orderBytes.clearAndShrink(KEPT_BYTES);
    if (order.equals(Order.HOST)
        && hosts.find(KeyFinder.firstPart(key, isCompound, scratch), scratch)) {
      Hosts.addReversed(scratch, orderBytes);
    } else if (order.equals(Order.INPUT)) {
      orderBytes.addSortable(position);
    } else if (order.equals(Order.COUNT)) {
      orderBytes.addSortable(~count);
    } else if (order instanceof Order.Custom custom) {
      orderBytes.add(custom.sortBytes().apply(key.toArray()));
    }
    sortKey.clear().add(1).addTerminated(scratch.set(orderBytes));
    key.set(severalSurvive ? sortKey.addTerminated(key).addSortable(position) : sortKey.add(key));
  }

  /** Points a slice at the sort key of a record that has no key. */
  void encodeKeyless(long position, Slice into) {
    if (order.equals(Order.INPUT)) {
      encode(into.clear(), 1, position);
    } else {
      into.set(sortKey.clear().add(0).addSortable(position));
    }
  }

  /** Points a slice that holds a sort key at the record's key inside it. */
  public Slice decode(Slice sortKey) {
    if (!bare) {
      sortKey.takeTerminated(null);
    }
    if (!severalSurvive) {
      return sortKey;
    }
    int end = sortKey.to - Long.BYTES - TERMINATOR_BYTES;
    if (sortKey.find(0) == end) {
      return sortKey.set(sortKey.array, sortKey.from, end);
    }
    unescaped.clearAndShrink(KEPT_BYTES);
    sortKey.takeTerminated(unescaped);
    return sortKey.set(unescaped);
  }

  /** Lets go of what a huge key made grow. */
  void shrink() {
    sortKey.clearAndShrink(KEPT_BYTES);
  }
}
