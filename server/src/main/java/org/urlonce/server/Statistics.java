package org.urlonce.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a server has done since its start, under the names that Redis's monitors read. */
final class Statistics {
  /**
   * Clients choose their commands by the server's version. This one is the first with SMISMEMBER.
   */
  static final String REDIS_VERSION = "6.2.0";

  private static final String INFO =
      """
      # Server
      redis_version:%s
      redis_mode:standalone
      process_id:%d
      uptime_in_seconds:%d

      # Clients
      connected_clients:%d

      # Memory
      used_memory_rss:%d

      # Persistence
      loading:0
      aof_enabled:1
      aof_last_write_status:%s

      # Stats
      total_connections_received:%d
      total_commands_processed:%d

      # Replication
      role:master

      # Store
      keys:%d
      new_urls:%d
      known_urls:%d
      write_failed:%d

      # Keyspace
      db0:keys=%d,expires=0,avg_ttl=0
      """
          .replace("\n", "\r\n");

  private static final Path STATUS = Path.of("/proc/self/status");
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");

  private final long startedAt = System.nanoTime();
  private final IntSupplier clients;
  private final AtomicLong commands = new AtomicLong();
  private long connections;
  private long newUrls;
  private long knownUrls;

  Statistics(IntSupplier clients) {
    this.clients = clients;
  }

  /** Returns the connection's number, from 1. */
  long countConnection() {
    return ++connections;
  }

  void countCommand() {
    commands.incrementAndGet();
  }

  /** Any thread may ask this. */
  long commands() {
    return commands.get();
  }

  void countAdded(int fresh, int known) {
    newUrls += fresh;
    knownUrls += known;
  }

  /** The answer to INFO. To Redis the whole set is one key, which exists unless it is empty. */
  String info(long keys, boolean hasFailed) throws IOException {
    return String.format(
        Locale.ROOT,
        INFO,
        REDIS_VERSION,
        ProcessHandle.current().pid(),
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAt),
        clients.getAsInt(),
        residentBytes(),
        hasFailed ? "err" : "ok",
        connections,
        commands(),
        keys,
        newUrls,
        knownUrls,
        hasFailed ? 1 : 0,
        Long.signum(keys));
  }

  /** Only Linux tells this. Elsewhere it is 0. */
  private static long residentBytes() throws IOException {
    Matcher line = RESIDENT.matcher(Files.exists(STATUS) ? Files.readString(STATUS) : "");
    return line.find() ? Long.parseLong(line.group(1)) << 10 : 0;
  }
}
