package org.urlonce.server;

import java.io.Closeable;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /**
   * The memory of the requests that wait for a round. It is above 0 just while the client waits.
   */
  long waitingBytes;

  private final SocketChannel channel;
  private final SelectionKey key;
  private final RequestParser parser = new RequestParser();
  private final Deque<ByteBuffer> unsent = new ArrayDeque<>(1);
  private long unsentBytes;

  /** What was read in this round: whole requests, and then maybe nonsense or the stream's end. */
  private List<Request> requests = new ArrayList<>();

  private @Nullable ProtocolException nonsense;
  private boolean hasEnded;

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

  /**
   * Reads once, so that no client keeps the others waiting, and starts on all whole requests.
   * Returns how much memory those take, at most.
   */
  long read(ByteBuffer in, Commands commands) throws IOException {
    hasEnded = channel.read(in.clear()) < 0;
    long bytes = parser.bytes() + in.flip().remaining();
    try {
      for (Request request; (request = parser.next(in)) != null; ) {
        commands.lookAhead(session, request);
        requests.add(request);
      }
    } catch (ProtocolException e) {
      nonsense = e;
    }
    return bytes;
  }

  /** Answers the requests that were read. */
  void answer(Commands commands, Replies out) {
    for (int i = 0; i < requests.size() && !session.isEnding; i++) {
      commands.answer(session, requests.get(i), out);
    }
    requests = new ArrayList<>();
    if (nonsense != null && !session.isEnding) {
      out.error("ERR Protocol error: " + nonsense.getMessage());
    }
    session.isEnding |= hasEnded || nonsense != null;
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
