package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.Response;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** The real server, on the loopback address, with a real Redis client. */
@Timeout(120)
class ServeIT {
  private static final String PASSWORD = "open sesame";
  private static final String SERVE =
      "exec urlonce seen serve store -m 256M --password-file password --listen 127.0.0.1:0 ";

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new ArrayList<>();
  @TempDir Path folder;
  private Shell shell;
  private Process server;
  private int port;

  @BeforeEach
  void makeShell() throws IOException {
    shell = new Shell(folder);
    Files.writeString(folder.resolve("password"), PASSWORD + "\r\n");
  }

  @AfterEach
  void stop() throws Exception {
    threads.shutdownNow();
    server.destroyForcibly().waitFor();
    IOUtils.close(sockets.toArray(new Socket[0]));
  }

  @Test
  void itIsOneSetUnderTheStoresRulesBesideReaders() throws Exception {
    start(SERVE + "--ignore fragment --socket s");
    assertThat(folder.resolve("s")).exists();
    for (RedisProtocol protocol : List.of(RedisProtocol.RESP2, RedisProtocol.RESP3)) {
      try (Jedis client = connect(protocol)) {
        assertThat(client.sadd("seen", "http://a/", "http://a/#top", "http://b/\r\n")).isEqualTo(2);
        assertThat(client.smismember("seen", "HTTP://A", "http://c/")).containsExactly(true, false);
        assertThat(client.scard("seen")).isEqualTo(2);
        assertThatThrownBy(() -> client.sadd("other", "http://c/")).hasMessageStartingWith("ERR");
        assertThatThrownBy(() -> client.del("seen")).hasMessageStartingWith("ERR");
        assertThatThrownBy(() -> client.select(1)).hasMessageStartingWith("ERR");
        assertThatThrownBy(
                () -> {
                  Transaction transaction = client.multi();
                  transaction.sadd("seen", "http://c/");
                  transaction.exec();
                })
            .hasMessageContaining("pipeline");
      }
      try (Jedis client = connect(protocol)) {
        assertThat(client.srem("seen", "http://a/", "http://b/\r\n", "http://c/")).isEqualTo(2);
      }
    }
    try (Jedis client = connect(RedisProtocol.RESP2)) {
      client.sadd("seen", "http://last/");
      assertThat(client.info())
          .contains(
              "keys:1\r",
              "new_urls:5\r",
              "known_urls:2\r",
              "aof_last_write_status:ok\r",
              "db0:keys=1,");
      Shell.await(() -> shell.output("urlonce seen export store").equals("http://last/\n"));
      assertThat(
              shell.output(
                  "urlonce seen verify store; urlonce seen merge copy store; urlonce seen export copy"))
          .isEqualTo("http://last/\n");
      Shell.Result second = shell.run(SERVE);
      assertThat(second.status()).isEqualTo(1);
      assertThat(second.err()).contains("seen serve (process " + server.pid());
      assertThat(
              shell.run("urlonce password --seen store --batch b --resume --output-dir out").err())
          .contains("--resume does not work while a server");
      assertThat(List.of(client.type("seen"), client.type("other"))).containsExactly("set", "none");
      assertThat(client.exists("seen", "other", "seen")).isEqualTo(2);
      assertThat(client.dbSize()).isEqualTo(1);
      assertThat(client.clientId()).isEqualTo(5);
      assertThat(
              (List<?>) client.sendCommand(() -> "URLONCE.KEY".getBytes(UTF_8), "HTTP://A#b", "c"))
          .map(key -> new String((byte[]) key, UTF_8))
          .containsExactly("http://a/", "c");
      assertThatThrownBy(() -> client.sadd("seen", "http://a/" + "é".repeat(2800)))
          .hasMessageContaining("longer than the limit");
      assertThat(client.sadd("seen", "http://last/#" + "x".repeat(20_000))).isZero();
      client.sadd("seen", "http://at-the-end/");
    }
    server.destroy();
    assertThat(server.waitFor()).isZero();
    assertThat(shell.output("urlonce seen export store"))
        .isEqualTo("http://at-the-end/\nhttp://last/\n");
  }

  @Test
  void ofManyClientsOneHearsThatAUrlIsNewAndAKillForgetsOnlyTheLastMoments() throws Exception {
    start(SERVE);
    Map<Integer, Long> heardNew = new ConcurrentHashMap<>();
    AtomicInteger asked = new AtomicInteger();
    Callable<Integer> crawler =
        () -> {
          int twice = 0;
          try (Jedis client = connect(RedisProtocol.RESP2)) {
            for (int from = 0; ; from += 20) {
              asked.accumulateAndGet(from + 20, Math::max);
              Pipeline pipeline = client.pipelined();
              List<Response<Long>> answers =
                  IntStream.range(from, from + 20)
                      .mapToObj(n -> pipeline.sadd("seen", url(n)))
                      .toList();
              pipeline.sync();
              for (int i = 0; i < 20; i++) {
                twice +=
                    answers.get(i).get() == 1 && heardNew.put(from + i, System.nanoTime()) != null
                        ? 1
                        : 0;
              }
            }
          } catch (JedisConnectionException killed) {
            return twice;
          }
        };
    List<Future<Integer>> crawlers =
        Stream.generate(() -> threads.submit(crawler)).limit(12).toList();
    Shell.await(() -> heardNew.size() > 2000);
    Thread.sleep(2500);
    try (Jedis client = connect(RedisProtocol.RESP2)) {
      client.sadd("seen", "removed");
      Thread.sleep(200);
      client.srem("seen", "removed");
      server.destroyForcibly();
    }
    long old = System.nanoTime() - TimeUnit.SECONDS.toNanos(2);
    for (Future<Integer> twice : crawlers) {
      assertThat(twice.get()).isZero();
    }

    server.waitFor();
    Set<String> kept =
        shell
            .output("urlonce seen verify store; urlonce seen export store")
            .lines()
            .collect(Collectors.toSet());
    List<String> answered =
        heardNew.keySet().stream()
            .filter(n -> heardNew.get(n) - old < 0)
            .map(ServeIT::url)
            .toList();
    assertThat(answered).hasSizeGreaterThan(2000).allMatch(kept::contains);
    assertThat(kept)
        .allMatch(
            IntStream.range(0, asked.get()).mapToObj(ServeIT::url).collect(Collectors.toSet())
                ::contains);
    start(SERVE);
    try (Jedis client = connect(RedisProtocol.RESP2)) {
      assertThat(client.scard("seen")).isEqualTo(kept.size());
    }
  }

  @Test
  void badClientsLearnNothingAndCostTheOthersNothing() throws Exception {
    start("ulimit -n 400; " + SERVE);
    Jedis good = connect(RedisProtocol.RESP2);
    for (String request :
        List.of("PING", "INFO", "SCARD seen", "SADD seen a", "HELLO 3", "COMMAND", "nonsense")) {
      assertThat(ask(open(), request + "\r\n")).startsWith("-NOAUTH");
    }
    assertThat(ask(open(), "AUTH open\r\n")).startsWith("-WRONGPASS");
    assertThat(ask(open(), "HELLO 3 AUTH default x\r\n")).startsWith("-WRONGPASS");
    assertThat(ask(open(), "*1\r\n$-5\r\n")).startsWith("-ERR Protocol error");
    for (int silent = 0; silent < 400; silent++) {
      open();
    }

    String half =
        "*100000\r\n$4\r\nSADD\r\n$4\r\nseen\r\n"
            + ("$60000\r\n" + "x".repeat(60_000) + "\r\n").repeat(30);
    for (int slow = 0; slow < 100; slow++) {
      admitted().getOutputStream().write(half.getBytes(UTF_8));
    }
    Socket deaf = admitted();
    Future<?> unused =
        threads.submit(
            () -> {
              deaf.getOutputStream().write("INFO\r\n".repeat(3_000_000).getBytes(UTF_8));
              return null;
            });
    assertThatThrownBy(() -> good.sadd("seen", "a", "x".repeat(9_000_000)))
        .hasMessageContaining("longer than the limit");
    assertThatThrownBy(
            () ->
                good.sadd(
                    "seen",
                    IntStream.range(0, 100_000).mapToObj(ServeIT::url).toArray(String[]::new)))
        .hasMessageContaining("larger than the limit");
    assertThatThrownBy(
            () -> {
              while (true) {
                admitted();
              }
            })
        .hasMessageContaining("max number of clients");

    assertThatThrownBy(() -> good.sadd("seen", "a", "x".repeat(15_000)))
        .hasMessageContaining("longer than the limit");
    for (int n = 0; n < 12_000; n++) {
      assertThat(good.sadd("seen", "y".repeat(14_000) + n * 7919 % 12_007)).isEqualTo(1);
    }
    assertThat(good.scard("seen")).isEqualTo(12_000);
    Path status = Path.of("/proc/" + server.pid() + "/status");
    assumeTrue(Files.exists(status));
    assertThat(
            Long.parseLong(Files.readString(status).replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")))
        .isLessThan(256 << 10);
  }

  @Test
  void anOldUrlIsNewAgainAndStartsItsTimeAnew() throws Exception {
    Files.writeString(
        folder.resolve("times"), "old\t2020-01-01T00:00:00.000Z\nyoung\t" + Instant.now() + "\n");
    shell.output("urlonce seen import store times");
    start(SERVE + "--max-age 30d --name pages");
    try (Jedis client = connect(RedisProtocol.RESP2)) {
      assertThat(client.smismember("pages", "old", "young")).containsExactly(false, true);
      assertThat(client.sadd("pages", "old", "old", "young")).isEqualTo(1);
      assertThat(client.scard("pages")).isEqualTo(2);
    }
    server.destroy();
    server.waitFor();
    assertThat(shell.output("urlonce seen export store --since 1h")).isEqualTo("old\nyoung\n");
  }

  @Test
  void onceAWriteFailsChangesGetAnErrorAndQuestionsAnAnswer() throws Exception {
    shell.output("echo first | urlonce --seen store");
    start("ulimit -f 200; " + SERVE);
    try (Jedis client = connect(RedisProtocol.RESP2)) {
      assertThatThrownBy(
              () -> IntStream.iterate(0, n -> n + 1).forEach(n -> client.sadd("seen", url(n))))
          .isInstanceOf(JedisDataException.class)
          .hasMessageContaining("File too large")
          .hasMessageNotContaining("Exception");
      assertThatThrownBy(() -> client.srem("seen", "first")).hasMessageContaining("File too large");
      assertThat(client.sismember("seen", "first")).isTrue();
      assertThat(client.info()).contains("aof_last_write_status:err");
      assertThat(shell.run("echo first | urlonce seen forget store").err())
          .contains("its server could not make the change", "File too large");
    }
    server.destroy();
    assertThat(server.waitFor()).isEqualTo(1);
    assertThat(shell.output("urlonce seen verify store; urlonce seen export store"))
        .contains("first");
  }

  @Test
  void aSocketIsItsOwnersAloneAndOnlyADeadOneIsReplaced() throws Exception {
    for (int life = 0; life < 2; life++) {
      if (server != null) {
        server.destroyForcibly().waitFor();
      }
      start("umask 0; exec urlonce seen serve store --socket s");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("s"))))
          .isEqualTo("rw-------");
      try (SocketChannel channel =
          SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve("s")))) {
        channel.write(UTF_8.encode("ping\nquit\n"));
        assertThat(Channels.newInputStream(channel).readAllBytes())
            .asString()
            .isEqualTo("+PONG\r\n+OK\r\n");
      }
    }
    assertThat(shell.run("urlonce seen serve other --socket s").err()).contains("another server");
    assertThat(shell.run("urlonce seen serve other --socket password").err()).contains("no socket");
    assertThat(shell.run("urlonce seen serve other --socket " + "s".repeat(120)).err())
        .contains("100 bytes");
    assertThat(shell.output("ls -A")).isEqualTo("log\npassword\ns\nstore\n");
  }

  private void start(String script) throws Exception {
    Path log = folder.resolve("log");
    server = shell.builder("bash", "-c", script).redirectError(log.toFile()).start();
    Shell.await(() -> Files.readString(log).contains("\n"));
    assertThat(log).content().contains("serving");
    Matcher number = Pattern.compile(":(\\d+)\n").matcher(Files.readString(log));
    port = number.find() ? Integer.parseInt(number.group(1)) : 0;
  }

  private Jedis connect(RedisProtocol protocol) {
    return new Jedis(
        new HostAndPort("127.0.0.1", port),
        DefaultJedisClientConfig.builder()
            .password(PASSWORD)
            .protocol(protocol)
            .clientName("test")
            .timeoutMillis(30_000)
            .build());
  }

  private Socket open() throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    sockets.add(socket);
    return socket;
  }

  private Socket admitted() throws IOException {
    Socket socket = open();
    assertThat(ask(socket, "*2\r\n$4\r\nAUTH\r\n$11\r\n" + PASSWORD + "\r\n")).isEqualTo("+OK");
    return socket;
  }

  private static String ask(Socket socket, String request) throws IOException {
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
  }

  private static String url(int number) {
    return "https://example.com/" + number;
  }
}
