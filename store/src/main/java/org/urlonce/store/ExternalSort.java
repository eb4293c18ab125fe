package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Keep;
import org.urlonce.Listener;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.Disk;
import org.urlonce.group.KeySink;
import org.urlonce.group.Tally;
import org.urlonce.sort.Sorter;
import org.urlonce.sort.Sorting;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/** Sorts any number of keys, each with a value, in little memory. Safe for many threads. */
final class ExternalSort implements Closeable {
  private static final int FAN_IN = 64;

  private final Budget budget;
  private final TempSpace space;
  private final Sorter sorter;
  private final Tally tally = new Tally();
  private @Nullable KeySink intake;

  /** Receives a key and its value, which are valid only during the call. */
  interface Visitor {
    void visit(Slice key, Slice value) throws IOException;
  }

  /** A sort whose temporary files, if it needs any, lie in a folder and have no names. */
  ExternalSort(Path folder, int bytes) {
    budget = new Budget(bytes, 1);
    space = new TempSpace(new Disk(), folder, bytes / 4, 0);
    sorter = new Sorter(space, budget, new Sorting(Keep.FIRST, false, FAN_IN, 0), Listener.SILENT);
  }

  /** Adds a key. If it comes again, the value with the lowest rank stays. Ranks start at 0. */
  synchronized void add(Slice key, Slice value, long rank) throws IOException {
    intake = intake != null ? intake : sorter.intake();
    intake.accept(key, tally.set(rank, 1, 0), value);
    Heap.makeRoom(0);
  }

  synchronized boolean isEmpty() {
    return intake == null;
  }

  /** Visits the keys in byte order, on another thread. This works once. */
  synchronized void drain(Visitor visitor) throws IOException {
    if (intake != null) {
      intake.finish();
      sorter.drain(budget, () -> (key, unused, value) -> visitor.visit(key, value));
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(sorter, space);
  }
}
