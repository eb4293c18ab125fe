package org.urlonce.spill;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Workers;

/**
 * Goes through the messages for one address: each writer's in turn, and those in the order of
 * posting.
 */
public final class ShuffleReader {
  private final PagePool pool;
  private final Iterator<ShuffleWriter> writers;
  private final int address;
  private final boolean keeps;
  private final Bytes buffer;
  private final Deque<FrameReader> frames = new ArrayDeque<>();
  private @Nullable ShuffleWriter writer;
  private ShuffleWriter.Chain chain = new ShuffleWriter.Chain(0, 0, 0);
  private int nextPage;
  private int pageInUse;

  ShuffleReader(
      PagePool pool, Iterator<ShuffleWriter> writers, int address, boolean keeps, Bytes buffer) {
    this.pool = pool;
    this.writers = writers;
    this.address = address;
    this.keeps = keeps;
    this.buffer = buffer;
  }

  /** Points the slice at some whole messages, until the next call, or returns false at the end. */
  public boolean next(Slice into) throws IOException {
    release();
    while (frames.isEmpty() && nextPage == 0) {
      if (!nextWriter()) {
        into.clear();
        buffer.clearAndShrink(1 << 20);
        return false;
      }
    }
    if (!frames.isEmpty()) {
      Workers.checkInterrupt();
      FrameReader frame = frames.pop();
      buffer.clear().ensure(frame.length());
      frame.copyPayload(buffer.array(), 0);
      into.set(buffer.array(), 0, frame.length());
    } else if (pool.continues(nextPage)) {
      buffer.clear();
      for (boolean more = true; more; release()) {
        more = pool.continues(nextPage);
        buffer.add(takePage(into));
      }
      into.set(buffer);
    } else {
      takePage(into);
    }
    return true;
  }

  private Slice takePage(Slice into) {
    pageInUse = nextPage;
    nextPage = pool.next(pageInUse);
    return pool.messages(pageInUse, into);
  }

  private void release() {
    if (pageInUse != 0 && !keeps) {
      requireNonNull(writer).free(pageInUse);
    }
    pageInUse = 0;
  }

  private boolean nextWriter() throws IOException {
    if (keeps && writer != null) {
      writer.attach(address, chain);
    }
    writer = writers.hasNext() ? writers.next() : null;
    if (writer != null) {
      chain = writer.detach(address);
      nextPage = chain.firstPage();
      for (long tag = chain.lastFrame(); tag != 0; tag = frames.getFirst().tag()) {
        frames.push(writer.file().frameAt(tag - 1));
      }
    }
    return writer != null;
  }
}
