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

/** One connection: its request so far, and the answers that it has not taken yet. */
final class Client implements Closeable {
  /** Past this, no more of its requests are read until it has taken some answers. */
  private static final int MOST_UNSENT_BYTES = 4 << 20;

  private static final int BUFFER_OBJECT_BYTES = 80;

  final Session session;
  final long connectedAt = System.nanoTime();

  /** The commit that its answers wait for, if its session says that they do. */
  long ticket;

  /** What the server has counted of {@link #bytes}. */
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
   * Writes as much as the client takes now. Returns false if the connection has come to its end.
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

  /** The memory that it holds. */
  long bytes() {
    return parser.bytes() + unsentBytes;
  }

  /** Sends an error in place of the answers that are left, unless one of those is half sent. */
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
