package org.urlonce.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.apache.commons.io.function.Uncheck;
import org.urlonce.UrlOnceException;

/**
 * Fifty clients on one thread, as redis-benchmark has them: each sends one SADD, and waits for its
 * answer. Unlike that program, it can send any URLs.
 */
final class LoadGenerator {
  static final int LONGEST_REQUEST = 64 << 10;

  private static final int CLIENTS = 50;
  private static final int NANOS_PER_BUCKET = 10_000;
  private static final int ANSWER_BYTES = ":1\r\n".length();

  private final Consumer<ByteBuffer> requests;
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(LONGEST_REQUEST);

  /** How many answers took each time, up to a second. */
  private final long[] buckets = new long[100_000];

  private long slowest;
  private long answers;

  /** Requests a second, and the milliseconds of the 99th percentile and of the slowest. */
  record Rate(double perSecond, String percentile, String slowest) {}

  private static final class Client {
    long sentAt;
    int received;
  }

  private LoadGenerator(Consumer<ByteBuffer> requests) {
    this.requests = requests;
  }

  /**
   * Puts a server under load.
   *
   * @param requests puts the next request in a buffer
   * @param goesOn is given the number of answers so far
   */
  static Rate run(Path socket, Consumer<ByteBuffer> requests, LongPredicate goesOn)
      throws IOException {
    try (Selector selector = Selector.open()) {
      try {
        for (int i = 0; i < CLIENTS; i++) {
          SocketChannel.open(UnixDomainSocketAddress.of(socket))
              .configureBlocking(false)
              .register(selector, SelectionKey.OP_READ, new Client());
        }
        return new LoadGenerator(requests).run(selector, goesOn);
      } finally {
        for (SelectionKey key : selector.keys().toArray(new SelectionKey[0])) {
          key.channel().close();
        }
      }
    }
  }

  private Rate run(Selector selector, LongPredicate goesOn) throws IOException {
    long start = System.nanoTime();
    for (SelectionKey key : selector.keys()) {
      send(key);
    }
    while (goesOn.test(answers)) {
      selector.select(key -> Uncheck.run(() -> receive(key)));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    int bucket = 0;
    for (long below = buckets[0]; below < 0.99 * answers; below += buckets[bucket]) {
      bucket++;
    }
    return new Rate(answers / seconds, millis((bucket + 1L) * NANOS_PER_BUCKET), millis(slowest));
  }

  private void send(SelectionKey key) throws IOException {
    requests.accept(buffer.clear());
    Client client = (Client) key.attachment();
    client.sentAt = System.nanoTime();
    client.received = 0;
    for (buffer.flip(); buffer.hasRemaining(); ) {
      ((SocketChannel) key.channel()).write(buffer);
    }
  }

  private void receive(SelectionKey key) throws IOException {
    Client client = (Client) key.attachment();
    int count = ((SocketChannel) key.channel()).read(buffer.clear());
    if (count < 0 || (client.received == 0 && count > 0 && buffer.get(0) != ':')) {
      throw new UrlOnceException("the server has failed: " + US_ASCII.decode(buffer.flip()));
    }
    client.received += count;
    if (client.received == ANSWER_BYTES) {
      long nanos = System.nanoTime() - client.sentAt;
      buckets[(int) Math.min(buckets.length - 1, nanos / NANOS_PER_BUCKET)]++;
      slowest = Math.max(slowest, nanos);
      answers++;
      send(key);
    }
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%.1f", nanos / 1e6);
  }
}
