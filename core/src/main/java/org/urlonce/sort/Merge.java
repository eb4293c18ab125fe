package org.urlonce.sort;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.group.Tally;

/**
 * Merges runs with a tree of losers, and sums up equal keys.
 *
 * <p>Each cursor knows how many bytes it shares with the key that last beat it. Of two that lost to
 * the same key, the one that shares more is nearer to it and wins, so most games compare no bytes.
 */
final class Merge {
  final Slice key = new Slice();
  final Tally tally = new Tally();
  final Slice payload = new Slice();

  /** How many of the key's first bytes are those of the key before. */
  int shared;

  private final Sorting sorting;
  private final RunCursor[] cursors;

  /** Node n holds the loser of the game between nodes 2n and 2n+1; node 0 holds the winner. */
  private final int[] tree;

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
    this.cursors = new RunCursor[runs.size() + 1];
    this.tree = new int[cursors.length];

    for (int i = 0; i < runs.size(); i++) {
      cursors[i + 1] = open(runs.get(i), first, readAhead);
    }
    cursors[0] =
        new RunCursor(runs.get(0), new Run.Fence(bound == null ? new byte[0] : bound, 0), 0);
    cursors[0].shared = bound == null ? RunCursor.ENDED : 0;
    tree[0] = build(1);
  }

  /** Moves to the next distinct key, if there is one. */
  boolean next() throws IOException {
    RunCursor winner = cursors[tree[0]];
    if (tree[0] == 0 || winner.shared == RunCursor.ENDED) {
      return false;
    }
    shared = winner.shared;
    keyBytes.setLength(shared);
    key.set(keyBytes.add(winner.key.array(), shared, winner.key.length()));
    tally.set(winner.tally);
    takePayload(winner);
    for (winner = replay();
        winner.shared == key.length() && winner.key.length() == key.length();
        winner = replay()) {
      if (tally.absorb(winner.tally, sorting.keep())) {
        takePayload(winner);
      }
    }

    return true;
  }

  private void takePayload(RunCursor from) {
    if (from.ownsPayload() || from.payload.isEmpty()) {
      payload.set(from.payload);
    } else {
      payload.set(payloadBytes.clear().add(from.payload));
    }
  }

  private RunCursor open(Run run, byte @Nullable [] first, int readAhead) throws IOException {
    Run.Fence start = new Run.Fence(new byte[0], run.frames().start());
    if (first != null) {
      int found =
          Collections.binarySearch(run.fences(), new Run.Fence(first, 0), sorting.fenceOrder());
      int index = found >= 0 ? found : -found - 2;
      start = index >= 0 ? run.fences().get(index) : start;
    }
    RunCursor cursor = new RunCursor(run, start, readAhead);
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
    boolean leftWins = beats(left, right);
    tree[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  /** Moves the winner on, and plays its games again. */
  private RunCursor replay() throws IOException {
    int winner = tree[0];
    cursors[winner].advance();
    for (int node = (winner + cursors.length) / 2; node > 0; node /= 2) {
      int rival = tree[node];
      if (beats(rival, winner)) {
        tree[node] = winner;
        winner = rival;
      }
    }
    tree[0] = winner;
    return cursors[winner];
  }

  private boolean beats(int a, int b) {
    RunCursor one = cursors[a];
    RunCursor other = cursors[b];
    if (one.shared != other.shared || one.shared == RunCursor.ENDED) {
      return one.shared > other.shared;
    }
    int shorter = Math.min(one.key.length(), other.key.length());
    int same =
        one.shared
            + Words.shared(
                one.key.array(), one.shared, other.key.array(), one.shared, shorter - one.shared);
    int order =
        same < shorter
            ? Byte.compareUnsigned(one.key.array()[same], other.key.array()[same])
            : one.key.length() - other.key.length();
    boolean wins = order == 0 ? a < b : (order < 0) != sorting.descending();
    (wins ? other : one).shared = same;
    return wins;
  }
}
