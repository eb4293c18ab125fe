package org.urlonce.spill;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Workers;

/**
 * Goes through the messages for one address: each writer's in turn, and those in the order of
 * posting.
 */
public final class ShuffleReader {
  private static final int LARGEST_KEPT_BUFFER = 512 << 10;

  private final PagePool pool;
  private final Iterator<ShuffleWriter> writers;
  private final int address;
  private final boolean keeps;
  private final Bytes buffer;
  private final Deque<FrameReader> frames = new ArrayDeque<>();
  private @Nullable ShuffleWriter writer;
  private ShuffleWriter.Chain chain = ShuffleWriter.Chain.EMPTY;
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

  /**
   * Gives all that is left to a handler. Of the threads that do this, one at a time holds a huge
   * message.
   */
  public void forEach(IOConsumer<Slice> handler) throws IOException {
    Slice messages = new Slice();
    while (hasNext()) {
      if (frames.isEmpty() || frames.getFirst().length() <= LARGEST_KEPT_BUFFER) {
        next(messages);
        handler.accept(messages);
        continue;
      }
      synchronized (pool.hugeMessage) {
        next(messages);
        handler.accept(messages);
        messages.clear();
        buffer.clearAndShrink(0);
      }
    }
  }

  /** Points the slice at some whole messages, until the next call, or returns false at the end. */
  public boolean next(Slice into) throws IOException {
    if (!hasNext()) {
      into.clear();
      buffer.clearAndShrink(LARGEST_KEPT_BUFFER);
      return false;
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

  private boolean hasNext() throws IOException {
    release();
    while (frames.isEmpty() && nextPage == 0) {
      if (!nextWriter()) {
        return false;
      }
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
      pool.give(pageInUse);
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
