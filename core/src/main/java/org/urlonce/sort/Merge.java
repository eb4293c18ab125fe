package org.urlonce.sort;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.group.Tally;

/**
 * Merges runs with a tree of losers, and sums up equal keys.
 *
 * <p>Keys are compared by <i>offset-value codes</i>. A key is read as columns of four bytes, with
 * zeros past its end. Its code names the first column in which it differs from the key that beat
 * it, and what it has there. Of two keys that lost to the same key, the one with the greater code
 * wins and the loser's code stays valid, so only equal codes need a look at the keys.
 *
 * <pre>
 * code = number of the column, its four bytes (inverted if keys rise)
 * </pre>
 */
final class Merge {
  private static final long VALUE = 0xFFFF_FFFFL;

  /** The codes of a key that equals the one that beat it, and of a run that is over. */
  private static final long EQUAL = 1L << 62;

  private static final long ENDED = -1;

  final Slice key = new Slice();
  final Tally tally = new Tally();
  final Slice payload = new Slice();

  /** How many of the key's first bytes are the same as in the key before. */
  int shared;

  private final Sorting sorting;
  private final long flip;
  private final RunCursor[] cursors;

  /** Node n holds the loser of the game between nodes 2n and 2n+1; node 0 holds the winner. */
  private final int[] tree;

  /** The code of each node's cursor. */
  private final long[] codes;

  private final Bytes keyBytes = new Bytes();
  private final Bytes payloadBytes = new Bytes();

  /**
   * Merges the keys from {@code first} up to but not including {@code bound}. Either may be null.
   * Cursor 0 stays at the bound and wins its ties: when it wins, the merge is over.
   */
  Merge(
      Sorting sorting,
      List<Run> runs,
      byte @Nullable [] first,
      byte @Nullable [] bound,
      int readAhead)
      throws IOException {
    this.sorting = sorting;
    this.flip = sorting.descending() ? 0 : VALUE;
    this.cursors = new RunCursor[runs.size() + 1];
    this.tree = new int[cursors.length];
    this.codes = new long[cursors.length];
    for (int i = 0; i < runs.size(); i++) {
      cursors[i + 1] = open(runs.get(i), first, readAhead);
    }
    cursors[0] = new RunCursor(bound == null ? new byte[0] : bound, List.of(), 0);
    cursors[0].shared = bound == null ? RunCursor.ENDED : 0;
    tree[0] = build(1);
    codes[0] = code(tree[0], cursors[tree[0]].shared);
  }

  /** Moves to the next distinct key, if there is one. */
  boolean next() throws IOException {
    if (tree[0] == 0 || codes[0] == ENDED) {
      return false;
    }
    RunCursor winner = cursors[tree[0]];
    shared = shared(keyBytes, winner.key, codes[0]);
    keyBytes.setLength(shared);
    key.set(keyBytes.add(winner.key.array(), shared, winner.key.length()));
    tally.set(winner.tally);
    winner.takePayload(payload, payloadBytes);
    for (replay(); codes[0] == EQUAL; replay()) {
      if (tally.absorb(cursors[tree[0]].tally, sorting.keep())) {
        cursors[tree[0]].takePayload(payload, payloadBytes);
      }
    }
    return true;
  }

  private RunCursor open(Run run, byte @Nullable [] first, int readAhead) throws IOException {
    Run.Fence start = run.fenceBefore(first, sorting);
    RunCursor cursor = new RunCursor(start.key(), run.from(start), readAhead);
    do {
      cursor.advance();
    } while (first != null
        && cursor.shared != RunCursor.ENDED
        && sorting.isBefore(cursor.key, first));
    cursor.shared = Math.min(cursor.shared, 0);
    return cursor;
  }

  /** Plays the games below a node, and returns their winner. The leaves are the cursors. */
  private int build(int node) {
    if (node >= cursors.length) {
      return node - cursors.length;
    }
    int left = build(2 * node);
    int right = build(2 * node + 1);
    long leftCode = code(left, cursors[left].shared);
    long rightCode = code(right, cursors[right].shared);
    tree[node] = leftCode > rightCode ? right : left;
    codes[node] = Math.min(leftCode, rightCode);
    int other = tree[node] == left ? right : left;
    return leftCode == rightCode ? breakTie(node, other) : other;
  }

  /**
   * Advances the winning cursor, and plays its games again. The processor cannot predict who wins a
   * game, so the swaps are done without a branch.
   */
  private void replay() throws IOException {
    int winner = tree[0];
    cursors[winner].advance();
    long code = code(winner, cursors[winner].shared);
    for (int node = (winner + cursors.length) / 2; node > 0; node /= 2) {
      long rival = codes[node];
      if (rival == code) {
        winner = breakTie(node, winner);
        continue;
      }
      long loses = (code - rival) >> 63;
      long codeSwap = (code ^ rival) & loses;
      int cursorSwap = (winner ^ tree[node]) & (int) loses;
      codes[node] = rival ^ codeSwap;
      tree[node] ^= cursorSwap;
      code ^= codeSwap;
      winner ^= cursorSwap;
    }
    tree[0] = winner;
    codes[0] = code;
  }

  /**
   * Plays a cursor against a node's cursor that has the same code. Returns the winner, and leaves
   * the loser in the node.
   */
  private int breakTie(int node, int cursor) {
    int rival = tree[node];
    int order = 0;
    int same = 0;
    if (codes[node] != EQUAL && codes[node] != ENDED) {
      Bytes one = cursors[cursor].key;
      Bytes other = cursors[rival].key;
      same = shared(one, other, codes[node]);
      order =
          same < Math.min(one.length(), other.length())
              ? Byte.compareUnsigned(one.array()[same], other.array()[same])
              : one.length() - other.length();
    }
    boolean wins = order == 0 ? cursor < rival : (order < 0) != sorting.descending();
    tree[node] = wins ? rival : cursor;
    if (codes[node] != ENDED) {
      codes[node] = order == 0 ? EQUAL : code(tree[node], same);
    }
    return wins ? cursor : rival;
  }

  /**
   * The code of a cursor whose key shares its first {@code shared} bytes with the key that beat it.
   */
  private long code(int cursor, int shared) {
    if (shared == RunCursor.ENDED) {
      return ENDED;
    }
    Bytes key = cursors[cursor].key;
    int column = shared / Integer.BYTES;
    int count = Math.min(Integer.BYTES, key.length() - column * Integer.BYTES);
    long bytes = Integer.reverseBytes(Words.getInt(key.array(), column * Integer.BYTES));
    long value = bytes & VALUE & ~(VALUE >>> (Byte.SIZE * count));
    return (long) column << Integer.SIZE | (value ^ flip);
  }

  /** How many first bytes are the same in two keys that agree up to a code's column. */
  private static int shared(Bytes one, Bytes other, long code) {
    int from = (int) (code >>> Integer.SIZE) * Integer.BYTES;
    int shorter = Math.min(one.length(), other.length());
    return from + Words.shared(one.array(), from, other.array(), from, shorter - from);
  }
}
