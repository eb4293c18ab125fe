package org.urlonce.cli.serve;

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
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.bytes.Heap;
import org.urlonce.store.SeenStore;

/**
 * Shows a store as one Redis set. One thread answers all clients in turn, so of those that add one
 * URL, just one is told that it is new. It never waits for a client.
 */
public final class Server implements Closeable {
  /** The heap that it needs: for clients, for their buffers, for changes, and for some garbage. */
  public static final Size HEAP = Size.mebibytes(44);

  private static final int MOST_CLIENTS = 10_000;

  /** For all requests and answers that are under way. */
  private static final int BUFFER_BYTES = 16 << 20;

  /**
   * What a client holds before it has given the password counts so many times, so that it goes
   * first.
   */
  private static final int STRANGER_WEIGHT = 1000;

  private static final int READ_BYTES = 16 << 10;

  /**
   * Each write may wake a program. One with many connections then finds several answers at once.
   */
  private static final int CLIENTS_PER_SEND = 12;

  private static final long PASSWORD_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final ServerSocketChannel door;
  private final Selector selector = Selector.open();
  private final ByteBuffer in = ByteBuffer.allocateDirect(READ_BYTES);
  private final Replies out = new Replies();
  private final Set<Client> clients = new HashSet<>();

  /** Those that have not given the password yet, the oldest first. They are the first to go. */
  private final Set<Client> strangers = new LinkedHashSet<>();

  private final Set<Client> awaitingCommit = new LinkedHashSet<>();
  private final List<Client> served = new ArrayList<>();
  private final int mostClients = mostClients();
  private final Committer committer;
  private final Commands commands;
  private long bufferBytes;

  /**
   * For a store and a listening channel, which both stay the caller's to close.
   *
   * @param name that of the set
   * @param password null to let in all who can connect
   * @param listener is told if a write fails
   */
  public Server(
      SeenStore store,
      ServerSocketChannel door,
      String name,
      byte @Nullable [] password,
      Listener listener)
      throws IOException {
    this.door = door;
    door.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    committer = new Committer(store, listener, selector::wakeup);
    commands =
        new Commands(
            new SetCommands(store, committer, new String(name.getBytes(UTF_8), ISO_8859_1)),
            password,
            clients::size);
  }

  /** Answers clients until this thread is interrupted, which is then cleared. */
  public void run() throws IOException {
    while (!Thread.interrupted()) {
      selector.select(this::serve, TimeUnit.SECONDS.toMillis(1));
      sendAnswers();
      if (!awaitingCommit.isEmpty()) {
        List.copyOf(awaitingCommit).forEach(this::answerIfCommitted);
      }
      while (!strangers.isEmpty()
          && System.nanoTime() - oldestStranger().connectedAt > PASSWORD_NANOS) {
        drop(oldestStranger(), "NOAUTH Authentication required.");
      }
    }
  }

  /** Commits all changes, and sends the answers that clients take at once. */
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
      accept();
    } else {
      try {
        if (key.isReadable()) {
          client.read(in, commands, out);
        }
        if (client.session.awaitsCommit && awaitingCommit.add(client)) {
          client.ticket = committer.hurry();
        }
        if (client.session.isAuthenticated && !strangers.isEmpty()) {
          strangers.remove(client);
        }
        served.add(client);
        count(client);
        keepWithinMemory();
        if (served.size() == CLIENTS_PER_SEND) {
          sendAnswers();
        }
      } catch (IOException gone) {
        drop(client);
      }
    }
  }

  private void accept() {
    SocketChannel channel = null;
    try {
      channel = door.accept();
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

  private void sendAnswers() {
    served.forEach(this::send);
    served.clear();
    Heap.makeRoom(0);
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
      // It is dropped all the same.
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

  /** The store must always be able to open its files, which may be a quarter of all. */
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
