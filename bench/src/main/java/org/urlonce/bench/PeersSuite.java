package org.urlonce.bench;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.urlonce.cli.Terminal;

/** Measures urlonce beside DuckDB, on the everyday jobs that both can do. */
final class PeersSuite {
  /** A table of links to images, with the short rows that such tables have. */
  private static final String LINKS =
      """
      SET preserve_insertion_order = true;
      COPY (
        SELECT url, 'photo ' || left(md5(url || n), 8) || ' of a thing in room ' || n %% 977 AS caption,
          (hash(n) %% 2000)::INT AS width, (hash(n + 1) %% 2000)::INT AS height,
          (hash(n + 2) %% 10000) / 10000 AS similarity, hash(n + 3) AS id
        FROM (SELECT url, row_number() OVER () AS n FROM %s))
      TO 'links.parquet';
      COPY (FROM 'links.parquet') TO 'links.csv';
      COPY (FROM 'links.parquet') TO 'links.jsonl' (FORMAT json);
      COPY (SELECT *, id %% 30 AS part FROM 'links.parquet') TO 'thirty' (FORMAT parquet, PARTITION_BY part)
      """;

  private final Track track;
  private final long bytes;
  private final Pattern only;
  private final StringBuilder table =
      new StringBuilder(
          "\n### Beside DuckDB\n\n| Job | DuckDB, seconds | urlonce | Ratio | DuckDB, peak MiB | urlonce |\n|---|--:|--:|--:|--:|--:|\n");

  /**
   * A kind of output.
   *
   * @param options those with which DuckDB writes it
   * @param keys a query for the keys that were found in it
   */
  private record Kind(String options, String keys) {
    static final Kind LINES =
        new Kind(
            "FORMAT csv, HEADER false, DELIMITER '\t', QUOTE ''",
            "FROM read_csv('out', header = false, delim = '\t', quote = '', all_varchar = true)");
    static final Kind CSV = new Kind("FORMAT csv", "SELECT url FROM read_csv('out')");
    static final Kind JSON = new Kind("FORMAT json", "SELECT url FROM read_json('out')");
    static final Kind PARQUET = new Kind("FORMAT parquet", "SELECT url FROM read_parquet('out')");
    static final Kind RANKED =
        new Kind("FORMAT parquet", "SELECT url, similarity FROM read_parquet('out')");
    static final Kind FOLDER =
        new Kind(
            "FORMAT parquet, PER_THREAD_OUTPUT",
            "SELECT url FROM read_parquet('out/**/*.parquet', hive_partitioning = false)");
  }

  PeersSuite(Track track, long bytes, Pattern only) {
    this.track = track;
    this.bytes = bytes;
    this.only = only;
  }

  void run() throws IOException, InterruptedException {
    track.generate("urls", bytes / 5, 0.3, false, 1);
    track.generate("repeats", bytes, 0.9, false, 1);
    String urls = lines("urls");
    track.shell("awk 'NR % 2 == 0' urls > half; " + QueryPeer.script(LINKS.formatted(urls)));
    // A build's first Parquet job makes a class archive.
    track.shell("\"$ROOT/urlonce\" \"$ROOT/examples/pages.parquet\" -k url --print-key");

    String first = "SELECT DISTINCT ON (url) * FROM ";
    race("Parquet", "links.parquet", "-k url", first + "'links.parquet'", Kind.PARQUET);
    race(
        "Parquet, `--keep max:`",
        "links.parquet",
        "-k url --keep max:similarity",
        first + "'links.parquet' ORDER BY url, similarity DESC",
        Kind.RANKED);
    race(
        "Parquet, 30 files",
        "thirty/*/*.parquet",
        "-k url --output-dir out",
        first + "read_parquet('thirty/*/*.parquet', hive_partitioning = false)",
        Kind.FOLDER);
    race("CSV", "links.csv", "-k url", first + "'links.csv'", Kind.CSV);
    race("JSON Lines", "links.jsonl", "-k url", first + "'links.jsonl'", Kind.JSON);
    race("A list of URLs", "urls", "", "SELECT DISTINCT url FROM " + urls, Kind.LINES);
    race(
        "`--sort`",
        "urls",
        "--sort",
        "SELECT DISTINCT url FROM " + urls + " ORDER BY url",
        Kind.LINES);
    race("`-c`", "urls", "-c", "SELECT count(*), url FROM " + urls + " GROUP BY url", Kind.LINES);
    race(
        "`--exclude` of half the lines",
        "urls",
        "--exclude half",
        "FROM " + urls + " EXCEPT FROM " + lines("half"),
        Kind.LINES);
    race(
        "Counts by host",
        "urls",
        "--by host -c --print-key",
        "SELECT count(*), split_part(url, '/', 3) AS host FROM " + urls + " GROUP BY host",
        Kind.LINES);
    race("90% repeats", "repeats", "", "SELECT DISTINCT url FROM " + lines("repeats"), Kind.LINES);
    Terminal.print(table + track.stolenTime());

    if (only.matcher("90% repeats").find()) {
      track.shell("cmp <(\"$ROOT/urlonce\" repeats) <(\"$ROOT/urlonce\" repeats --threads 32)");
      Terminal.print(
          "\nWith 90% repeats, 32 threads write the same bytes.\n\n"
              + track.shell(SerialShare.script("repeats"))
              + "\n");
    }
  }

  /** Times one job, and fails unless both programs find the same keys. */
  private void race(String name, String input, String options, String query, Kind kind)
      throws IOException, InterruptedException {
    if (!only.matcher(name).find()) {
      return;
    }
    String warm = "cat half " + input + " > /dev/null";
    String digest =
        QueryPeer.script(
            "SELECT [count(*), sum(hash(keys))]::TEXT FROM (" + kind.keys() + ") keys");
    List<Track.Result> results =
        track.measure(
            name,
            () -> track.shell(digest),
            Entrant.of(
                    "DuckDB",
                    QueryPeer.script("COPY (" + query + ") TO 'out' (" + kind.options() + ")"))
                .after(warm),
            Entrant.urlonce("urlonce", input + " -m 1G " + options).after(warm));
    Track.Result peer = results.get(0);
    Track.Result ours = results.get(1);
    table.append(
        String.format(
            Locale.ROOT,
            "| %s | %.1f | %.1f | %.2f | %,d | %,d |\n",
            name,
            peer.seconds(),
            ours.seconds(),
            ours.seconds() / peer.seconds(),
            peer.peakBytes() >> 20,
            ours.peakBytes() >> 20));
  }

  private static String lines(String file) {
    return "read_csv('"
        + file
        + "', columns = {'url': 'TEXT'}, auto_detect = false, header = false, delim = '\t', quote = '', escape = '')";
  }
}
