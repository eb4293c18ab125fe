package org.urlonce.write;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.function.IOConsumer;
import org.urlonce.bytes.Slice;
import org.urlonce.read.Limits;
import org.urlonce.work.Turnstile;

/**
 * Writes text through buffers outside the heap. The JDK would copy an array to such a buffer
 * anyway, but during the turn. And with its text copied, a thread need not wait for that turn.
 * Without this, the reference job takes 10% longer, and 1 GB of it 3%.
 */
final class DirectWrites {
  private static final int LARGEST_BUFFER = 1280 << 10;

  private final int bufferBytes;
  private final Semaphore mayLeave;

  /** Only a full collection frees a direct buffer, so each serves again and again. */
  private final Deque<ByteBuffer> spare = new ConcurrentLinkedDeque<>();

  /**
   * It holds a buffer for each thread, and {@link Limits#queueBytes} more for writes that are left.
   */
  DirectWrites(Limits limits) {
    this.bufferBytes = Math.min(limits.bufferBytes(), LARGEST_BUFFER);
    this.mayLeave = new Semaphore(limits.queueBytes() / bufferBytes);
  }

  boolean fits(Slice text) {
    return text.length() <= bufferBytes;
  }

  /** Has a copy of some text written in a ticket's turn, which may be after this returns. */
  void write(Slice text, Turnstile order, long ticket, IOConsumer<ByteBuffer> file)
      throws IOException {
    ByteBuffer copy =
        requireNonNullElseGet(spare.poll(), () -> ByteBuffer.allocateDirect(bufferBytes));
    copy.clear().put(text.array, text.from, text.length()).flip();
    if (mayLeave.tryAcquire()) {
      order.inTurnOrLater(
          ticket,
          () -> {
            writeAndFree(copy, file);
            mayLeave.release();
          });
    } else {
      order.inTurn(ticket, () -> writeAndFree(copy, file));
    }
  }

  private void writeAndFree(ByteBuffer copy, IOConsumer<ByteBuffer> file) throws IOException {
    file.accept(copy);
    spare.push(copy);
  }
}
