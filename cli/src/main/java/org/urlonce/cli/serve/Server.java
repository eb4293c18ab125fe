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
 * Serves a store as one Redis set. One thread answers all clients in turn, so if several clients
 * add the same URL, just one is told that it is new. The thread never waits for a client.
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
   * Answers are sent once this many clients are served. Each write may wake the client's program,
   * and this way a program with many connections finds several answers when it wakes.
   */
  private static final int CLIENTS_PER_SEND = 12;

  private static final long PASSWORD_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final ServerSocketChannel door;
  private final Selector selector = Selector.open();
  private final ByteBuffer in = ByteBuffer.allocateDirect(READ_BYTES);
  private final Replies out = new Replies();
  private final Set<Client> clients = new HashSet<>();

  /** The clients that have not given the password yet, oldest first. They are dropped first. */
  private final Set<Client> strangers = new LinkedHashSet<>();

  private final Set<Client> awaitingCommit = new LinkedHashSet<>();
  private final List<Client> served = new ArrayList<>();
  private final int mostClients = mostClients();
  private final Committer committer;
  private final Commands commands;
  private long bufferBytes;

  /**
   * Makes a server. The caller must still close the store and the listening channel.
   *
   * @param name the name of the set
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

  /** Answers clients until this thread is interrupted, and clears the interrupt. */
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
