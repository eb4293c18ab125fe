package org.urlonce.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.urlonce.bench.Entrant.awk;
import static org.urlonce.bench.Entrant.duckDb;
import static org.urlonce.bench.Entrant.sort;
import static org.urlonce.bench.Entrant.urlonce;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.cli.Terminal;
import org.urlonce.cli.compare.BarChart;
import org.urlonce.cli.generate.Generator;

/** What is measured. */
final class Suites {
  private static final String URLONCE = "\"$ROOT/urlonce\" ";

  /** RocksDB never changes a file that it finds, so links to them are as good as copies. */
  private static final String COPY_STORE = "rm -rf copy; cp -al store copy";

  private static final Entrant PLAIN = urlonce("urlonce", "in");
  private static final Entrant COPY = Entrant.of("cp", "cp in out").unchecked();

  private final Track track;
  private final long bytes;

  Suites(Track track, long bytes) {
    this.track = track;
    this.bytes = bytes;
  }

  void reference() throws IOException, InterruptedException {
    generateReference();
    track.race("The reference job", sort("in"), PLAIN, COPY);
  }

  /** The reference job beside its peers, and with other options and memory. */
  void full(@Nullable Path chart) throws IOException, InterruptedException {
    generateReference();
    List<Track.Result> results =
        track.race(
            "The reference job",
            sort("in"),
            PLAIN,
            COPY,
            awk("in").onlyOnce(),
            duckDb(DuckDbPeer.class, "in out").onlyOnce(),
            urlonce("from a pipe", "-").fedBy("cat in"),
            urlonce("`-m 128M`", "in -m 128M"),
            urlonce("`-m 128M`, from a pipe", "-m 128M").fedBy("cat in").onlyOnce(),
            urlonce("`-m 8G`", "in -m 8G"),
            urlonce("`--sort`", "in --sort"),
            urlonce("`-c`", "in -c").unchecked(),
            urlonce("`--keep last`", "in --keep last"),
            urlonce("`--ignore tracking,fragment`", "in --ignore tracking,fragment")
                .unchecked()
                .onlyOnce(),
            urlonce("`--method bitmap`", "in --method bitmap").unchecked().onlyOnce(),
            urlonce("input not in the page cache", "in")
                .after("dd if=in iflag=nocache count=0 status=none")
                .onlyOnce());
    if (chart != null) {
      Files.writeString(chart, chartOf(results.subList(0, 5)));
    }
    Terminal.print(
        "\nMD5 in input order, and sorted:\n"
            + track.shell(URLONCE + "in | md5sum; " + URLONCE + "in --sort | md5sum")
            + "\n");
  }

  void threads() throws IOException, InterruptedException {
    generateReference();
    track.race(
        "The reference job, by threads",
        urlonce("`--threads 1`", "in --threads 1"),
        urlonce("`--threads 2`", "in --threads 2"),
        urlonce("`--threads 8`", "in --threads 8").onlyOnce());
    Terminal.print("\n" + track.shell(SerialShare.script("in")) + "\n");
  }

  void sites() throws IOException, InterruptedException {
    generateReference();
    track.shell(
        URLONCE
            + "in --by host --print-key | awk 'NR % 10 == 0' > hosts; seq -f 'blocked-%.0f.example.com' $(("
            + bytes / 1250
            + " - $(wc -l < hosts))) >> hosts");
    track.race(
        "The reference job, by site",
        PLAIN,
        urlonce("`--by domain -c`", "in --by domain -c").unchecked(),
        Entrant.of("`--shards 16`", URLONCE + "in -T . --stats stats --shards 16 --output-dir out")
            .unchecked(),
        urlonce(
                "`--exclude-hosts`, " + track.shell("wc -l < hosts") + " names",
                "in --exclude-hosts hosts")
            .unchecked(),
        Entrant.of("`survey`", URLONCE + "survey in -T . > out").unchecked(),
        urlonce("`--by domain --max-per-key 100`", "in --by domain --max-per-key 100")
            .unchecked()
            .onlyOnce());
    track.shell(
        "(echo $'url\\tscore'; awk '{ print $0 \"\\t\" NR * 7919 % 100003 }' in) | (head -c "
            + bytes
            + "; cat > /dev/null) | sed '$d' > table; mv table in");
    track.race(
        "As many bytes of TSV",
        urlonce("`--keep last`", "in --format tsv -k url --keep last").unchecked(),
        urlonce("`--keep max:score`", "in --format tsv -k url --keep max:score").unchecked());
  }

  void shapes() throws IOException, InterruptedException {
    track.generate("in", bytes, 0.9, false, 1);
    track.race("90% repeats", sort("in"), PLAIN);
    track.generate("in", bytes, 0.3, true, 1);
    track.race("30% repeats, skewed", sort("in"), PLAIN);
    track.generate("in", bytes, 0, false, 1);
    track.race("No repeats", sort("in"), PLAIN);
    writeJsonLines();
    track.race(
        "As many bytes of JSON Lines, 2 KB a record",
        urlonce("urlonce", "in.jsonl -k url").after("cat in.jsonl > /dev/null").unchecked());
  }

  void scale(long scaleBytes) throws IOException, InterruptedException {
    generateReference();
    track.race(
        "The reference job, into a counter",
        urlonce("urlonce", "in -o -").drainedBy("wc -l > out"));
    Files.delete(track.file("in"));
    track.race(
        "Writing as many bytes to the disk",
        Entrant.of(
                "dd",
                "dd if=/dev/zero of=out bs=1M count=" + (bytes >> 20) + " conv=fsync status=none")
            .unchecked()
            .onlyOnce());
    Generator.Made made = track.generate("in", scaleBytes, 0.3, false, 1);
    track.race(
        scaleBytes / 1e9 + " GB, into a counter",
        urlonce("urlonce", "in -o -").drainedBy("wc -l > out").onlyOnce());
    if (Long.parseLong(track.shell("cat out")) != made.distinct()) {
      throw new UrlOnceException(
          "the output does not have the " + made.distinct() + " lines that it should");
    }
  }

  void small(@Nullable Path list) throws IOException, InterruptedException {
    track.race("Ten lines", urlonce("urlonce", "\"$ROOT/examples/urls.txt\""));
    if (list != null) {
      Files.copy(list, track.file("in"));
      track.race("A real file", awk("in"), sort("in"), urlonce("urlonce", "in --format raw"));
    }
    track.shell("seq " + bytes / 200 + " > in");
    track.race("Short keys, from seq", sort("in"), PLAIN);
    track.shell("(yes https://example.com/ || true) | head -n " + bytes / 200 + " > in");
    track.race(
        "One key", sort("in"), PLAIN, urlonce("`--method partition`", "in --method partition"));
    for (int share : List.of(500, 200, 100, 50)) {
      track.generate("in", bytes / share, 0.3, false, 1);
      track.race(bytes / share / 1_000_000 + " MB of such URLs", sort("in"), PLAIN);
    }
    track.generate("in", bytes / 5, 0.3, false, 1);
    track.race("A fifth of the reference job", sort("in"), PLAIN);
    track.generate("in", bytes / 20, 0.3, false, 1);
    track.shell("mkdir files; split -n l/100000 -a 5 -d in files/");
    track.race(
        "A twentieth of the reference job, in other forms",
        urlonce("one file", "in"),
        urlonce("100,000 files", "files"));

    track.shell(
        "awk '{ print NR \",\" $0 \",200\" }' in | sed '1i id,url,status' > in.csv; "
            + "awk '{ print \"{\\\"id\\\":\" NR \",\\\"url\\\":\\\"\" $0 \"\\\"}\" }' in > in.jsonl");
    track.race(
        "The same as short records, with `-k url`",
        urlonce("CSV", "in.csv -k url").unchecked(),
        urlonce("JSON Lines", "in.jsonl -k url").unchecked());
    track.race(
        "Generating a fifth of the reference job",
        Entrant.of(
                "urlonce generate",
                URLONCE + "generate --size " + bytes / 5 / 1024 + "K -o out 2> /dev/null")
            .unchecked());
  }

  void parquet() throws IOException, InterruptedException {
    track.generate("urls", bytes / 175, 0.3, false, 1);
    track.shell(duckDb(ParquetPeer.class, "make urls in").script() + "; ln -s in in.parquet");
    Entrant peer = duckDb(ParquetPeer.class, "first in out").unchecked();
    Entrant ours = urlonce("urlonce `-m 512M`", "in.parquet -k url -m 512M").unchecked();
    // A build's first Parquet job makes a class archive.
    track.shell(URLONCE + "\"$ROOT/examples/pages.parquet\" -k url --print-key");
    track.race(Files.size(track.file("in")) / 1_000_000 + " MB of Parquet", peer, ours);
    String digest =
        duckDb(ParquetPeer.class, "digest out sum").script() + "; cat sum; rm out sum; ";
    if (!track.shell(digest).equals(track.shell(peer.script() + "; " + digest))) {
      throw new UrlOnceException("urlonce and DuckDB wrote other rows");
    }
    track.shell(duckDb(ParquetPeer.class, "split in parts").script());
    track.race(
        "The same rows in 30 files, with `--keep max:score`",
        duckDb(ParquetPeer.class, "best parts out").unchecked(),
        urlonce(
                "urlonce `-m 512M`",
                "parts/*/*.parquet -k url --keep max:score --format parquet -m 512M")
            .unchecked());
    track.generate("urls", bytes / 175 * 10, 0.3, false, 1);
    track.shell(duckDb(ParquetPeer.class, "make urls in").script());
    track.race(Files.size(track.file("in")) / 1_000_000 + " MB of it", ours.onlyOnce());
  }

  void spark() throws IOException, InterruptedException {
    track.generate("in", bytes / 5, 0.3, false, 1);
    String peer = SparkPeer.class.getName();
    track.race(
        "A fifth of the reference job on Spark; the last column is bytes shuffled",
        Entrant.spark("Spark SQL, in input order", peer + " ordered in out"),
        Entrant.spark("Spark SQL, `distinct()`", peer + " distinct in out"),
        Entrant.spark(
            "urlonce on Spark", "org.urlonce.spark.SparkMain in --output-dir out --part-size 1G"));
  }

  private void generateReference() throws IOException, InterruptedException {
    track.generate("in", bytes, 0.3, false, 1);
  }

  /** Against the store that the reference job fills. Each batch is half new. */
  void store() throws IOException, InterruptedException {
    generateReference();
    track.race(
        "Filling a store",
        sort("in").onlyOnce(),
        urlonce("`--seen`, into an empty store", "in --seen store")
            .after("rm -rf store")
            .withFewFiles());
    Terminal.print(
        "\nThe store, and the bytes of its keys:\n"
            + track.shell(URLONCE + "seen info store; " + URLONCE + "in -o old; wc -c < old")
            + "\n");
    track.generate("new", bytes / 20, 0, false, 2);
    long half = bytes / 2000;
    track.shell(
        "batch() { shuf -n $1 old; tail -n $1 new; }; batch 5000 > small; batch "
            + half
            + " > large; rm old");
    Entrant[] batches = {
      urlonce("10,000 URLs", "small --seen copy").after(COPY_STORE).withFewFiles().unchecked(),
      urlonce(String.format(Locale.ROOT, "%,d URLs", 2 * half), "large --seen copy")
          .after(COPY_STORE)
          .withFewFiles()
          .unchecked()
    };
    track.race("Batches against the store", batches);
    track.shell(
        "ulimit -n 64; for n in $(seq 100); do sed \"s/$/?batch=$n/\" small > more; "
            + URLONCE
            + "more --seen store > /dev/null; done");
    track.race("The same, after 100 small batches", batches);
  }

  private void writeJsonLines() throws IOException, InterruptedException {
    String text =
        "Some text of a page, as a training set holds it, with a \\\"quote\\\" and a line end.\\n"
            .repeat(23);
    try (BufferedReader urls = Files.newBufferedReader(track.file("in"));
        OutputStream out =
            new BufferedOutputStream(Files.newOutputStream(track.file("in.jsonl")), 1 << 20)) {
      for (long written = 0, id = 0; written < bytes; id++) {
        byte[] record =
            ("{\"id\":" + id + ",\"text\":\"" + text + "\",\"url\":\"" + urls.readLine() + "\"}\n")
                .getBytes(UTF_8);
        out.write(record);
        written += record.length;
      }
    }
    track.shell("sync");
  }

  private String chartOf(List<Track.Result> results) {
    String title =
        String.format(
            Locale.ROOT,
            "%.0f GB of URLs, 30%% repeats, %d cores; shorter is better",
            bytes / 1e9,
            Runtime.getRuntime().availableProcessors());
    return new BarChart<>(
            title,
            results.stream().sorted(Comparator.comparingDouble(Track.Result::seconds)).toList(),
            Track.Result::name,
            result -> result.name().equals("urlonce"))
        .panel("Seconds", "%,.1f", Track.Result::seconds)
        .panel("Peak memory, MiB", "%,.0f", result -> (double) (result.peakBytes() >> 20))
        .panel("Temporary MB", "%,.0f", result -> result.tempBytes() / 1e6)
        .toSvg();
  }
}
