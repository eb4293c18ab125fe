package org.urlonce.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/**
 * Commands change a served store while a client adds to it, and either side is killed. The client
 * and the jobs share the URLs "link N". The URLs "kept N" are changed by one command at a time, so
 * a plain map says what they must be. Add -Dseed=N and -Druns=N for other and more rounds.
 */
@Timeout(3600)
class ServedChangesIT {
  private static final int KEPT = 12_000;
  private static final int LINKS = 60_000;
  private static final List<String> COMMANDS = List.of("import", "--seen", "forget", "expire");

  private final Random random = new Random(Long.getLong("seed", 1));

  /** The URLs "kept N" that the store holds, and whether each is past the age. */
  private final Map<String, Boolean> isOld = new HashMap<>();

  private final Set<String> offered = ConcurrentHashMap.newKeySet();
  private final Set<String> answered = ConcurrentHashMap.newKeySet();

  /** The links that somebody heard were new, or whose answer was lost. */
  private final Set<String> newToSomeone = ConcurrentHashMap.newKeySet();

  @TempDir Path folder;
  private Shell shell;
  private Process server;
  private boolean hasAge;
  private volatile int port;
  private volatile boolean ended;

  @AfterEach
  void stop() throws InterruptedException {
    ended = true;
    server.destroyForcibly().waitFor();
  }

  @Test
  @Tag("long")
  void theStoreStaysAPlainSet() throws Exception {
    shell = new Shell(folder);
    Files.writeString(folder.resolve("password"), "word");
    restartServer();
    Random ofClient = new Random(random.nextLong());
    CompletableFuture<Void> client = CompletableFuture.runAsync(() -> addLinks(ofClient));
    for (int round = 0; round < Integer.getInteger("runs", 2); round++) {
      List<String> commands = new ArrayList<>(COMMANDS);
      Collections.shuffle(commands.subList(1, commands.size()), random);
      for (String command : commands) {
        change(command);
        checkKept();
      }
    }
    ended = true;
    client.join();

    shell.output("urlonce --seen store /dev/null; urlonce seen verify store");
    List<String> keys = shell.output("urlonce seen export store").lines().toList();
    try (Jedis asker = connect()) {
      assertThat(asker.scard("seen")).isEqualTo(keys.size());
    }
    assertThat(keys.stream().filter(key -> key.startsWith("kept")))
        .hasSize(isOld.size())
        .allMatch(isOld::containsKey);
    assertThat(keys.stream().filter(key -> key.startsWith("link")))
        .hasSizeGreaterThan(5000)
        .allMatch(offered::contains)
        .allMatch(newToSomeone::contains);
    assertThat(answered).allMatch(newToSomeone::contains);
  }

  private void change(String command) throws Exception {
    List<String> urls =
        random.ints(KEPT / 2, 0, KEPT).mapToObj(n -> "kept " + n).distinct().toList();
    switch (command) {
      case "import" -> {
        List<String> lines = new ArrayList<>();
        for (String url : urls) {
          boolean old = random.nextBoolean();
          lines.add(url + "\t" + (old ? Instant.EPOCH : Instant.now()));
          isOld.merge(url, old, hasAge ? Boolean::logicalAnd : Boolean::logicalOr);
        }
        runToItsEnd(lines, "seen import store in");
      }
      case "--seen" -> {
        hasAge = !hasAge;
        List<String> links = random.ints(5000, 0, LINKS).mapToObj(n -> "link " + n).toList();
        offered.addAll(links);
        answered.addAll(links);
        List<String> lines = new ArrayList<>(links);
        lines.addAll(urls);
        runToItsEnd(lines, "--format lines in --seen store --max-age " + (hasAge ? "1d" : "none"));
        newToSomeone.addAll(Files.readAllLines(folder.resolve("out")));
        urls.forEach(url -> isOld.merge(url, false, (old, young) -> old && !hasAge));
      }
      case "forget" -> {
        runToItsEnd(urls, "seen forget store --format lines in");
        urls.forEach(isOld::remove);
      }
      default -> {
        runToItsEnd(List.of(), "seen expire store --older-than 1d");
        isOld.values().removeIf(old -> old);
      }
    }
  }

  /** Kills the command or the server while a change is handed over. A killed command runs again. */
  private void runToItsEnd(List<String> lines, String arguments) throws Exception {
    Files.write(folder.resolve("in"), lines);
    String script = "exec urlonce " + arguments + " >> out";
    Process command =
        shell.builder("bash", "-c", script).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    while (!command.waitFor(1, TimeUnit.MILLISECONDS)
        && folder.resolve("store/change").toFile().length() < 100) {
      Thread.onSpinWait();
    }
    Thread.sleep(random.nextInt(30));
    if (random.nextBoolean()) {
      restartServer();
      assertThat(command.waitFor()).as(arguments).isZero();
    } else {
      command.destroyForcibly().waitFor();
      shell.output(script);
    }
  }

  private void checkKept() {
    String[] urls = IntStream.range(0, KEPT).mapToObj(n -> "kept " + n).toArray(String[]::new);
    try (Jedis asker = connect()) {
      List<Boolean> known = asker.smismember("seen", urls);
      for (int n = 0; n < KEPT; n++) {
        Boolean old = isOld.get(urls[n]);
        assertThat(known.get(n)).as(urls[n]).isEqualTo(old != null && !(old && hasAge));
      }
    }
  }

  private void addLinks(Random links) {
    while (!ended) {
      String url = "";
      try (Jedis client = connect()) {
        while (!ended) {
          url = "link " + links.nextInt(LINKS);
          offered.add(url);
          if (client.sadd("seen", url) == 1) {
            newToSomeone.add(url);
          }
          answered.add(url);
          LockSupport.parkNanos(500_000);
        }
      } catch (JedisConnectionException killed) {
        newToSomeone.add(url);
        LockSupport.parkNanos(20_000_000);
      }
    }
  }

  private void restartServer() throws Exception {
    if (server != null) {
      port = 0;
      server.destroyForcibly().waitFor();
    }
    Path log = folder.resolve("log");
    String serve =
        "exec urlonce seen serve store -m 256M --password-file password --listen 127.0.0.1:0";
    server = shell.builder("bash", "-c", serve).redirectError(log.toFile()).start();
    Shell.await(() -> Files.readString(log).matches("(?s).*serving.*\n") || !server.isAlive());
    port = Integer.parseInt(Files.readString(log).replaceFirst("(?s).*:(\\d+)\n", "$1"));
  }

  private Jedis connect() {
    int now = port;
    if (now == 0) {
      throw new JedisConnectionException("the server is being started");
    }
    return new Jedis(
        new HostAndPort("127.0.0.1", now),
        DefaultJedisClientConfig.builder().password("word").timeoutMillis(30_000).build());
  }
}
