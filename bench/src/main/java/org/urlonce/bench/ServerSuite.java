package org.urlonce.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.urlonce.cli.Terminal;

/** Measures the server on the reference job's store, beside a Redis that starts empty. */
final class ServerSuite {
  private static final List<String> SOCKETS = List.of("redis.sock", "urlonce.sock");

  /** Twelve random digits take the place of the last word. */
  private static final String ADD =
      " sadd seen https://www.example.com/articles/2024/a-title-of-some-length/__rand_int__";

  private static final String KNOWN = "-r 200000" + ADD + "?known";

  private final Track track;
  private final long bytes;
  private final int runs;
  private int loads;

  /** Requests a second, and the milliseconds of the 99th percentile and of the slowest. */
  private record Rate(double perSecond, String percentile, String slowest) {}

  /** Puts one server under some load. */
  private interface Load {
    Rate run(String socket, int round) throws IOException, InterruptedException;
  }

  ServerSuite(Track track, long bytes, int runs) {
    this.track = track;
    this.bytes = bytes;
    this.runs = runs;
  }

  void run(double minutes) throws IOException, InterruptedException {
    track.generate("in", bytes, 0.3, false, 1);
    track.generate("new", bytes / 20, 0, false, 2);
    track.shell(
        "\"$ROOT/urlonce\" in -T . --seen store | awk 'NR % 200 == 0 { print \"SADD seen\", $0 }' > known; rm in; "
            + "sed 's/^/SADD seen /' new | split -n r/"
            + runs
            + " -d -a 1 - new-; sync");
    Process redis =
        track.start(
            "redis-server --port 0 --unixsocket redis.sock --appendonly yes --save '' > redis.log");
    Process server =
        track.start("\"$ROOT/urlonce\" seen serve store --socket urlonce.sock -m 256M");
    try {
      for (String socket : SOCKETS) {
        track.shell(
            "until redis-cli -s "
                + socket
                + " ping 2> /dev/null; do kill -0 "
                + redis.pid()
                + " "
                + server.pid()
                + "; sleep 0.1; done");
        benchmark(socket, "-n 2000000 -P 100 " + KNOWN);
      }
      pipe(SOCKETS.get(0), "known");
      Terminal.print(
          "\n### The server\n\n| `SADD` | Redis, a second | urlonce, a second | Ratio | Redis, 99th percentile in ms | urlonce |\n|---|--:|--:|--:|--:|--:|\n");
      race("New URLs, 50 clients", (socket, round) -> benchmark(socket, "-n 500000 " + newUrls()));
      race("Known URLs, 50 clients", (socket, round) -> benchmark(socket, "-n 300000 " + KNOWN));
      race(
          "New URLs, 50 clients, 16 to a pipeline",
          (socket, round) -> benchmark(socket, "-n 1000000 -P 16 " + newUrls()));
      race("New URLs of all hosts, one pipeline", (socket, round) -> pipe(socket, "new-" + round));
      race("Known URLs of all hosts, one pipeline", (socket, round) -> pipe(socket, "known"));
      redis.destroy();
      soak(server, minutes);
    } finally {
      redis.destroyForcibly().waitFor();
      server.destroyForcibly().waitFor();
    }
  }

  private void race(String name, Load load) throws IOException, InterruptedException {
    List<List<Rate>> rates = List.of(new ArrayList<>(), new ArrayList<>());
    for (int round = 0; round < runs; round++) {
      for (int side = 0; side < 2; side++) {
        rates.get(side).add(load.run(SOCKETS.get(side), round));
      }
    }
    rates.forEach(side -> side.sort(Comparator.comparingDouble(Rate::perSecond)));
    Rate redis = rates.get(0).get(runs / 2);
    Rate own = rates.get(1).get(runs / 2);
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

  /** What the server writes beyond its log and first files is the merging of files. */
  private void soak(Process server, double minutes) throws IOException, InterruptedException {
    Terminal.print(
        "\n| Minutes of new URLs | A second | 99th percentile, ms | Slowest | MB written | MiB | Open files |\n|--:|--:|--:|--:|--:|--:|--:|\n");
    Path process = Path.of("/proc/" + server.pid());
    for (long start = System.nanoTime(); System.nanoTime() - start < minutes * 60e9; ) {
      long written = number(process.resolve("io"), "wchar");
      Rate rate = benchmark(SOCKETS.get(1), "-n 1000000 " + newUrls());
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
    return "-r 2000000000" + ADD + "?" + loads;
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

  private Rate pipe(String socket, String file) throws IOException, InterruptedException {
    long start = System.nanoTime();
    String replies =
        track
            .shell("redis-cli -s " + socket + " --pipe < " + file)
            .replaceFirst("(?s).*replies: ", "");
    return new Rate(Long.parseLong(replies) * 1e9 / (System.nanoTime() - start), "", "");
  }

  private static long number(Path file, String name) throws IOException {
    return Long.parseLong(
        Files.readString(file).replaceFirst("(?s).*\\b" + name + ":\\s*(\\d+).*", "$1"));
  }
}
