package org.urlonce.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.store.SeenStore;

/**
 * Serves a store as one Redis set. One thread answers all clients in turn, so if several clients
 * add the same URL, just one is told that it is new. The thread never waits for a client.
 *
 * <p>It reads all requests that have come, and then answers only a round of the earliest clients.
 * So the store's threads have the other clients' URLs to look up while answers are sent.
 */
public final class Server implements Closeable {
  /** The heap that a server needs: for clients, their buffers, pending changes and some garbage. */
  public static final Size HEAP = Size.mebibytes(44);

  private static final int MOST_CLIENTS = 10_000;

  /** The memory limit for the unfinished requests and unsent answers of all clients together. */
  private static final int BUFFER_BYTES = 16 << 20;

  /**
   * When buffers are over the limit, the client with the most memory is dropped. The memory of a
   * client that has not given the password is multiplied by this, so that it is dropped first.
   */
  private static final int STRANGER_WEIGHT = 1000;

  private static final int READ_BYTES = 16 << 10;

  /**
   * A round ends after this many clients. Each write may wake the client's program, and this way a
   * program with many connections finds several answers when it wakes.
   */
  private static final int CLIENTS_PER_ROUND = 12;

  /** No more is read while the requests that wait for a round take this much memory. */
  private static final int WAITING_BYTES = 256 << 10;

  private static final long PASSWORD_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Selector selector = Selector.open();
  private final ByteBuffer in = ByteBuffer.allocateDirect(READ_BYTES);
  private final Replies out = new Replies();
  private final Set<Client> clients = new HashSet<>();

  /** The clients that have not given the password yet, oldest first. They are dropped first. */
  private final Set<Client> strangers = new LinkedHashSet<>();

  private final Set<Client> awaitingCommit = new LinkedHashSet<>();

  /** The clients that were read and are not answered yet, earliest first. */
  private final Deque<Client> waiting = new ArrayDeque<>();

  private final List<Client> round = new ArrayList<>();
  private final int mostClients = mostClients();
  private final Committer committer;
  private final Commands commands;
  private final Runnable afterRound;
  private long bufferBytes;
  private long waitingBytes;

  /**
   * Makes a server. The caller must still close the store and the endpoints.
   *
   * @param name the name of the set
   * @param password null to let in all who can connect
   * @param listener is told if a write fails
   * @param afterRound runs whenever garbage has been made, so that the caller can collect it
   */
  public Server(
      SeenStore store,
      List<Endpoint> endpoints,
      String name,
      byte @Nullable [] password,
      Listener listener,
      Runnable afterRound)
      throws IOException {
    this.afterRound = afterRound;
    for (Endpoint endpoint : endpoints) {
      endpoint.channel().configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }
    Statistics statistics = new Statistics(clients::size);
    committer =
        new Committer(
            store,
            listener,
            statistics::commands,
            () -> {
              selector.wakeup();
              afterRound.run();
            });
    String setName = new String(name.getBytes(UTF_8), ISO_8859_1);
    commands =
        new Commands(new SetCommands(store, committer, statistics, setName), password, statistics);
  }

  /** Answers clients until this thread is interrupted, and clears the interrupt. */
  public void run() throws IOException {
    while (!Thread.interrupted()) {
      if (waiting.isEmpty()) {
        selector.select(this::serve, TimeUnit.SECONDS.toMillis(1));
      } else {
        selector.selectNow(this::serve);
      }
      answerRound();
      if (!awaitingCommit.isEmpty()) {
        List.copyOf(awaitingCommit).forEach(this::answerIfCommitted);
      }
      while (!strangers.isEmpty()
          && System.nanoTime() - oldestStranger().connectedAt > PASSWORD_NANOS) {
        drop(oldestStranger(), "NOAUTH Authentication required.");
      }
    }
  }

  /**
   * Commits all changes, sends the answers that can be sent without waiting, and drops all clients.
   */
  @Override
  public void close() throws IOException {
    try (selector) {
      committer.close();
      for (Client client : List.copyOf(clients)) {
        client.session.awaitsCommit = false;
        send(client);
      }
    } finally {
      List.copyOf(clients).forEach(this::drop);
    }
  }

  private void serve(SelectionKey key) {
    if (!key.isValid()) {
      return;
    } else if (!(key.attachment() instanceof Client client)) {
      accept((ServerSocketChannel) key.channel());
    } else if (client.waitingBytes == 0) {
      try {
        client.waitingBytes = 1 + (key.isReadable() ? client.read(in, commands) : 0);
        waitingBytes += client.waitingBytes;
        waiting.add(client);
      } catch (IOException gone) {
        drop(client);
      }
      while (waitingBytes > WAITING_BYTES) {
        answerRound();
      }
    }
  }

  private void accept(ServerSocketChannel endpoint) {
    SocketChannel channel = null;
    try {
      channel = endpoint.accept();
      if (channel == null) {
        return;
      } else if (clients.size() == mostClients && !strangers.isEmpty()) {
        drop(oldestStranger(), "NOAUTH Authentication required.");
      }
      Client client = new Client(channel, selector, commands.newSession());
      clients.add(client);
      if (clients.size() > mostClients) {
        drop(client, "ERR max number of clients reached");
      } else if (!client.session.isAuthenticated) {
        strangers.add(client);
      }
    } catch (IOException gone) {
      IOUtils.closeQuietly(channel);
    }
  }

  private void answerRound() {
    while (round.size() < CLIENTS_PER_ROUND && !waiting.isEmpty()) {
      Client client = waiting.remove();
      waitingBytes -= client.waitingBytes;
      client.waitingBytes = 0;
      round.add(client);
      answer(client);
    }
    round.forEach(this::send);
    round.clear();
    afterRound.run();
  }

  private void answer(Client client) {
    // A client that was dropped would never hear that its URLs are new.
    if (!client.isOpen()) {
      return;
    }
    client.answer(commands, out);
    if (client.session.awaitsCommit && awaitingCommit.add(client)) {
      client.ticket = committer.hurry();
    }
    if (client.session.isAuthenticated && !strangers.isEmpty()) {
      strangers.remove(client);
    }
    count(client);
    keepWithinMemory();
  }

  private void send(Client client) {
    try {
      if (client.isOpen() && client.write()) {
        count(client);
      } else {
        drop(client);
      }
    } catch (IOException gone) {
      drop(client);
    }
  }

  private void count(Client client) {
    bufferBytes += client.bytes() - client.countedBytes;
    client.countedBytes = client.bytes();
  }

  private void answerIfCommitted(Client client) {
    IOException failure = committer.failure();
    if (committer.isDone(client.ticket)) {
      awaitingCommit.remove(client);
      client.session.awaitsCommit = false;
      send(client);
    } else if (failure != null) {
      drop(client, "ERR " + failure.getMessage());
    }
  }

  private void keepWithinMemory() {
    while (bufferBytes > BUFFER_BYTES) {
      drop(
          Collections.max(
              clients,
              Comparator.comparingLong(
                  client ->
                      client.bytes() * (client.session.isAuthenticated ? 1 : STRANGER_WEIGHT))),
          "ERR unfinished requests and unread answers are past the limit of "
              + BUFFER_BYTES
              + " bytes, and this client has most");
    }
  }

  private Client oldestStranger() {
    return strangers.iterator().next();
  }

  private void drop(Client client, String error) {
    out.error(error);
    try {
      client.tell(out.take());
    } catch (IOException gone) {
      // The client is dropped even if the error cannot be sent.
    }
    drop(client);
  }

  private void drop(Client client) {
    bufferBytes -= client.countedBytes;
    client.countedBytes = 0;
    clients.remove(client);
    strangers.remove(client);
    awaitingCommit.remove(client);
    IOUtils.closeQuietly(client);
  }

  /**
   * How many clients may be connected at once. A quarter of the process's limit on open files is
   * kept free, so that the store can always open its files.
   */
  private static int mostClients() {
    return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
        ? (int)
            Math.max(
                1,
                Math.min(
                    MOST_CLIENTS,
                    unix.getMaxFileDescriptorCount() * 3 / 4
                        - unix.getOpenFileDescriptorCount()
                        - 16))
        : MOST_CLIENTS;
  }
}
