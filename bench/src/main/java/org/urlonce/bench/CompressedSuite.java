package org.urlonce.bench;

import static org.urlonce.bench.Entrant.urlonce;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.urlonce.SlowDisk;
import org.urlonce.cli.Terminal;

/** Measures compressed files of URLs, and compressed shards of pages. */
final class CompressedSuite {
  private static final int SHARDS = 16;
  private static final int WORDS_OF_PAGE = 450;
  private static final int VOCABULARY = 50_000;
  private static final long YEAR_2024 = 1_704_067_200;

  private final Track track;
  private final long bytes;

  CompressedSuite(Track track, long bytes) {
    this.track = track;
    this.bytes = bytes;
  }

  void run() throws IOException, InterruptedException {
    track.generate("in", bytes / 5, 0.3, false, 1);
    track.shell(
        "gzip -k in & split -C 1M --filter gzip in > members.gz & zstd -q in; split -n l/8 --filter 'gzip > $FILE.gz' in shard-; wait");
    track.race(
        "A fifth of the reference job, compressed",
        urlonce("plain", "in"),
        urlonce("from one gzip file", "in.gz"),
        urlonce("from 8 gzip files", "shard-*"),
        urlonce("from a gzip file of many members", "members.gz"),
        urlonce("from one zstd file", "in.zst"),
        urlonce("to gzip", "in -o out.gz").unchecked());

    track.generate("in", bytes / 100, 0.3, false, 1);
    writePages();
    track.shell(
        "mkdir plain gzip zstd; split -n l/"
            + SHARDS
            + " --additional-suffix .jsonl pages plain/; rm pages; "
            + "zstd -q plain/* --output-dir-flat zstd; cp plain/* gzip; ls gzip/* | xargs -n 1 -P $(nproc) gzip -1");
    track.race(
        "Shards of pages, with `-k url --keep max:crawled --output-dir`",
        shards("plain"),
        shards("gzip"),
        shards("zstd"),
        Entrant.duckDb(DuckDbPeer.class, "zstd out").unchecked());
    Entrant resumable = shards("gzip --resume");
    track.race(
        "The gzip shards with `--resume`, whole and after a kill at four fifths of the outputs",
        Entrant.of("whole", resumable.script()).unchecked(),
        Entrant.of("after the kill", resumable.script())
            .unchecked()
            .after(
                resumable.script()
                    + " & until [ $(ls .out.*/output 2> /dev/null | wc -l) -ge "
                    + (SHARDS * 4 + 4) / 5
                    + " ]; do kill -0 $!; sleep 0.02; done; kill -9 $!; wait $! 2> /dev/null || true"));
    Terminal.print("\n" + track.shell(SerialShare.script("gzip")) + "\n");
    track.shell(
        "mkdir one many; cp plain/aa.jsonl some; split -n l/32 --filter 'gzip -1 > $FILE.jsonl.gz' some many/; cp many/aa.* one");
    String slowly = "java -XX:+UseSerialGC -cp \"$CLASSES\" " + SlowDisk.class.getName();
    track.race(
        "On 32 threads, where each file takes and gives 1 MB a second",
        Entrant.of("one shard", slowly + " one").unchecked(),
        Entrant.of("32 shards", slowly + " many").unchecked(),
        Entrant.of("one shard, `--print-key -o`", slowly + " one joined").unchecked(),
        Entrant.of("32 shards, `--print-key -o`", slowly + " many joined").unchecked());
  }

  private static Entrant shards(String folder) {
    return Entrant.of(
            folder,
            "\"$ROOT/urlonce\" -T . --stats stats -k url --keep max:crawled --output-dir out "
                + folder)
        .after("cat " + folder + "/* > /dev/null")
        .unchecked();
  }

  /** Gives each URL a time and a text, in which some words are far more common than others. */
  private void writePages() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<String> words =
        Stream.generate(() -> Long.toString(random.nextLong(1L << random.nextInt(10, 50)), 36))
            .limit(VOCABULARY)
            .toList();
    try (BufferedReader urls = Files.newBufferedReader(track.file("in"));
        Writer out = Files.newBufferedWriter(track.file("pages"))) {
      for (String url; (url = urls.readLine()) != null; ) {
        StringBuilder page = new StringBuilder("{\"url\":\"" + url + "\",\"text\":\"");
        for (int word = 0; word < WORDS_OF_PAGE; word++) {
          page.append(words.get((int) Math.pow(VOCABULARY, random.nextDouble()) - 1)).append(' ');
        }
        Instant crawled = Instant.ofEpochSecond(YEAR_2024 + random.nextInt(30_000_000));
        out.append(page).append("\",\"crawled\":\"" + crawled + "\"}\n");
      }
    }
  }
}
