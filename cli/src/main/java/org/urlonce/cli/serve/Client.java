package org.urlonce.cli.serve;

import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;

/** One connection: its unfinished request, and the answers that are not sent yet. */
final class Client implements Closeable {
  /**
   * With this many bytes of answers unsent, no more requests are read from the client until it has
   * read some answers.
   */
  private static final int MOST_UNSENT_BYTES = 4 << 20;

  private static final int BUFFER_OBJECT_BYTES = 80;

  final Session session;
  final long connectedAt = System.nanoTime();

  /**
   * The ticket of the commit that the answers wait for, while {@link Session#awaitsCommit} is set.
   */
  long ticket;

  /** The value of {@link #bytes} that the server last included in its total for all clients. */
  long countedBytes;

  private final SocketChannel channel;
  private final SelectionKey key;
  private final RequestParser parser = new RequestParser();
  private final Deque<ByteBuffer> unsent = new ArrayDeque<>(1);
  private long unsentBytes;

  Client(SocketChannel channel, Selector selector, Session session) throws IOException {
    this.channel = channel;
    this.session = session;
    if (channel.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
      channel
          .setOption(StandardSocketOptions.TCP_NODELAY, true)
          .setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    }
    this.key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
  }

  /** Reads once, so that no client keeps the others waiting, and answers all whole requests. */
  void read(ByteBuffer in, Commands commands, Replies out) throws IOException {
    session.isEnding |= channel.read(in.clear()) < 0;
    in.flip();
    try {
      for (RequestParser.Request request;
          !session.isEnding && (request = parser.next(in)) != null; ) {
        commands.answer(session, request, out);
      }
    } catch (ProtocolException e) {
      out.error("ERR Protocol error: " + e.getMessage());
      session.isEnding = true;
    }
    ByteBuffer answers = out.take();
    if (answers.hasRemaining()) {
      unsent.add(answers);
      unsentBytes += answers.capacity() + BUFFER_OBJECT_BYTES;
    }
  }

  /**
   * Sends as much as can be sent without waiting. Returns false if the connection is finished and
   * should be closed.
   */
  boolean write() throws IOException {
    if (session.awaitsCommit) {
      key.interestOps(0);
      return true;
    }
    while (!unsent.isEmpty()
        && channel.write(unsent.getFirst()) >= 0
        && !unsent.getFirst().hasRemaining()) {
      unsentBytes -= unsent.removeFirst().capacity() + BUFFER_OBJECT_BYTES;
    }
    boolean reads = !session.isEnding && unsentBytes < MOST_UNSENT_BYTES;
    key.interestOps(
        (reads ? SelectionKey.OP_READ : 0) | (unsent.isEmpty() ? 0 : SelectionKey.OP_WRITE));
    return reads || !unsent.isEmpty();
  }

  boolean isOpen() {
    return channel.isOpen();
  }

  /** The memory that the unfinished request and the unsent answers take. */
  long bytes() {
    return parser.bytes() + unsentBytes;
  }

  /** Sends an error in place of the unsent answers, unless an answer is half sent. */
  void tell(ByteBuffer error) throws IOException {
    if (unsent.isEmpty() || unsent.getFirst().position() == 0) {
      channel.write(error);
    }
  }

  @Override
  public void close() throws IOException {
    unsent.clear();
    channel.close();
  }
}
