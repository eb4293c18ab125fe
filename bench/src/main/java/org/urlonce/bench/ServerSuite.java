package org.urlonce.bench;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.ToDoubleFunction;
import org.urlonce.UrlOnceException;
import org.urlonce.bench.LoadGenerator.Rate;
import org.urlonce.cli.Terminal;

/** Measures the server on the reference job's store, beside a Redis that has the URLs in use. */
final class ServerSuite {
  private static final String REDIS = "redis.sock";
  private static final String OWN = "urlonce.sock";
  private static final String URLONCE = "\"$ROOT/urlonce\" ";
  private static final int PIPED_REQUESTS = 1_000_000;
  private static final int REQUESTS = 500_000;

  /** Twelve random digits take the place of the last word. */
  private static final String ADD =
      " sadd seen https://www.example.com/articles/2024/a-title-of-some-length/__rand_int__";

  private static final String CACHED = "-r 200000" + ADD + "?known";

  private final Track track;
  private final long bytes;
  private final int runs;
  private int loads;

  /** Puts one server under some load. */
  private interface Load {
    Rate run(String socket) throws IOException, InterruptedException;
  }

  ServerSuite(Track track, long bytes, int runs) {
    this.track = track;
    this.bytes = bytes;
    this.runs = runs;
  }

  void run(double minutes) throws IOException, InterruptedException {
    track.generate("in", bytes, 0.3, false, 1);
    track.shell(URLONCE + "in -T . --seen store | awk 'NR % 8 == 0' | shuf > known; rm in; sync");
    Process redis =
        track.start(
            "redis-server --port 0 --unixsocket "
                + REDIS
                + " --appendonly yes --save '' > redis.log");
    Process server = serve("store");
    try {
      awaitStart(redis, REDIS);
      track.shell("sed 's/^/SADD seen /' known | redis-cli -s " + REDIS + " --pipe");
      for (String socket : List.of(REDIS, OWN)) {
        benchmark(socket, "-n 2000000 -P 100 " + CACHED);
      }
      besideRedis();
      redis.destroy();
      soak(server, minutes);
    } finally {
      redis.destroyForcibly().waitFor();
      server.destroyForcibly().waitFor();
    }
  }

  /** Times 50 clients with a crawl's mix, while a command changes their store. */
  void runChanges() throws IOException, InterruptedException {
    track.generate("in", bytes, 0.3, false, 1);
    track.generate("new", bytes / 13, 0, false, 2);
    track.shell(
        URLONCE
            + "in -T . -o distinct; rm in; awk 'NR % 8 == 0' distinct | shuf > known; "
            + "split -n l/2 -d -a 1 distinct half; rm distinct; "
            + URLONCE
            + "half0 -T . --seen halves > /dev/null; sleep 3; date +%s > between; sleep 3; "
            + URLONCE
            + "half1 -T . --seen halves > /dev/null; rm half0 half1; "
            + URLONCE
            + "seen merge store halves; rm -r halves");
    Terminal.print(
        "\n### The server, while its store is changed\n\n| Command | Seconds | Keys gained | Clients before, a second | Meanwhile | Ratio | 99th percentile, ms | Server's peak, MiB |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
    raceChange("`--seen`, with new URLs", "new -T . --seen copy > /dev/null");
    raceChange(
        "`seen expire`, of half",
        "seen expire copy --older-than $(($(date +%s) - $(cat between)))s");
  }

  private void besideRedis() throws IOException, InterruptedException {
    Map<String, CrawlMix> mixes =
        Map.of(REDIS, new CrawlMix(track.file("known")), OWN, new CrawlMix(track.file("known")));
    Terminal.print(
        "\n### The server\n\n| `SADD` | Redis, a second | urlonce, a second | Ratio | Redis, 99th percentile in ms | urlonce |\n|---|--:|--:|--:|--:|--:|\n");
    race("A crawl's mix, one pipeline", socket -> pipe(socket, requireNonNull(mixes.get(socket))));
    race(
        "A crawl's mix, 50 clients",
        socket -> clients(socket, requireNonNull(mixes.get(socket)), count -> count < REQUESTS));
    race("New URLs, 50 clients", socket -> benchmark(socket, "-n " + REQUESTS + newUrls()));
    race(
        "Known URLs that fit the cache, 50 clients",
        socket -> benchmark(socket, "-n " + REQUESTS + " " + CACHED));
    race(
        "New URLs, 50 clients, 16 to a pipeline",
        socket -> benchmark(socket, "-n 1000000 -P 16" + newUrls()));
  }

  private void race(String name, Load load) throws IOException, InterruptedException {
    List<Rate> ofRedis = new ArrayList<>();
    List<Rate> ofOwn = new ArrayList<>();
    for (int round = 0; round < runs; round++) {
      ofRedis.add(load.run(REDIS));
      ofOwn.add(load.run(OWN));
    }
    Rate redis = median(ofRedis, Rate::perSecond);
    Rate own = median(ofOwn, Rate::perSecond);
    Terminal.print(
        String.format(
            Locale.ROOT,
            "| %s | %,.0f | %,.0f | %.2f | %s | %s |\n",
            name,
            redis.perSecond(),
            own.perSecond(),
            own.perSecond() / redis.perSecond(),
            redis.percentile(),
            own.percentile()));
  }

  /** What the clients got during one change: the share of their rate, and a row of the table. */
  private record Lap(double share, String cells) {}

  private void raceChange(String name, String command) throws IOException, InterruptedException {
    List<Lap> laps = new ArrayList<>();
    while (laps.size() < runs) {
      track.shell("rm -rf copy; cp -r store copy; sync");
      Process server = serve("copy");
      try {
        laps.add(change(server, command));
      } finally {
        server.destroyForcibly().waitFor();
      }
    }
    Terminal.print("| " + name + median(laps, Lap::share).cells());
  }

  private Lap change(Process server, String command) throws IOException, InterruptedException {
    CrawlMix mix = new CrawlMix(track.file("known"));
    clients(OWN, mix, count -> count < REQUESTS);
    Rate before = clients(OWN, mix, count -> count < REQUESTS);
    String others =
        "redis-cli -s "
            + OWN
            + " info | tr -d '\\r' | awk -F: '$1 == \"keys\" { n += $2 } $1 == \"new_urls\" { n -= $2 } END { print n }'";
    long keys = Long.parseLong(track.shell(others));
    long start = System.nanoTime();
    Process job = track.start(URLONCE + command);
    Rate meanwhile = clients(OWN, mix, count -> job.isAlive());
    if (job.exitValue() != 0) {
      throw new UrlOnceException("this failed: " + command);
    }
    double share = meanwhile.perSecond() / before.perSecond();
    return new Lap(
        share,
        String.format(
            Locale.ROOT,
            " | %.0f | %,d | %,.0f | %,.0f | %.2f | %s | %d |\n",
            (System.nanoTime() - start) / 1e9,
            Long.parseLong(track.shell(others)) - keys,
            before.perSecond(),
            meanwhile.perSecond(),
            share,
            meanwhile.percentile(),
            number(Path.of("/proc/" + server.pid() + "/status"), "VmHWM") >> 10));
  }

  private Process serve(String store) throws IOException, InterruptedException {
    Process server = track.start(URLONCE + "seen serve " + store + " -m 256M --socket " + OWN);
    awaitStart(server, OWN);
    return server;
  }

  private void awaitStart(Process server, String socket) throws IOException, InterruptedException {
    track.shell(
        "until redis-cli -s "
            + socket
            + " ping 2> /dev/null; do kill -0 "
            + server.pid()
            + "; sleep 0.1; done");
  }

  private Rate clients(String socket, CrawlMix mix, LongPredicate goesOn) throws IOException {
    return LoadGenerator.run(track.file(socket), mix::putNext, goesOn);
  }

  private static <T> T median(List<T> all, ToDoubleFunction<T> measure) {
    return all.stream().sorted(Comparator.comparingDouble(measure)).toList().get(all.size() / 2);
  }

  /** What the server writes beyond its log and first files is the merging of files. */
  private void soak(Process server, double minutes) throws IOException, InterruptedException {
    Terminal.print(
        "\n| Minutes of new URLs | A second | 99th percentile, ms | Slowest | MB written | MiB | Open files |\n|--:|--:|--:|--:|--:|--:|--:|\n");
    Path process = Path.of("/proc/" + server.pid());
    for (long start = System.nanoTime(); System.nanoTime() - start < minutes * 60e9; ) {
      long written = number(process.resolve("io"), "wchar");
      Rate rate = benchmark(OWN, "-n 1000000" + newUrls());
      Terminal.print(
          String.format(
              Locale.ROOT,
              "| %.1f | %,.0f | %s | %s | %,.0f | %d | %s |\n",
              (System.nanoTime() - start) / 60e9,
              rate.perSecond(),
              rate.percentile(),
              rate.slowest(),
              (number(process.resolve("io"), "wchar") - written) / 1e6,
              number(process.resolve("status"), "VmRSS") >> 10,
              track.shell("ls " + process + "/fd | wc -l")));
    }
    Terminal.print(
        "\nIts peak was " + (number(process.resolve("status"), "VmHWM") >> 10) + " MiB.\n");
  }

  /** Two runs of redis-benchmark may draw the same digits, so each gets an ending of its own. */
  private String newUrls() {
    loads++;
    return " -r 2000000000" + ADD + "?" + loads;
  }

  private Rate benchmark(String socket, String arguments) throws IOException, InterruptedException {
    List<String> cells =
        List.of(
            track
                .shell(
                    "redis-benchmark -c 50 --csv -s "
                        + socket
                        + " "
                        + arguments.replace("?", "\\?")
                        + " 2> /dev/null | tail -1 | tr -d '\"'")
                .split(",", -1));
    return new Rate(Double.parseDouble(cells.get(1)), cells.get(6), cells.get(7));
  }

  private Rate pipe(String socket, CrawlMix mix) throws IOException, InterruptedException {
    ByteBuffer request = ByteBuffer.allocate(LoadGenerator.LONGEST_REQUEST);
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(track.file("piped")))) {
      for (int i = 0; i < PIPED_REQUESTS; i++) {
        mix.putNext(request.clear());
        out.write(request.array(), 0, request.position());
      }
    }
    long start = System.nanoTime();
    track.shell("redis-cli -s " + socket + " --pipe < piped");
    return new Rate(PIPED_REQUESTS * 1e9 / (System.nanoTime() - start), "", "");
  }

  private static long number(Path file, String name) throws IOException {
    return Long.parseLong(
        Files.readString(file).replaceFirst("(?s).*\\b" + name + ":\\s*(\\d+).*", "$1"));
  }
}
