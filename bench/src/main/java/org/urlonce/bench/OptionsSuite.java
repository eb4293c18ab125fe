package org.urlonce.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.cli.Terminal;

/**
 * Times each option, format, codec and store command by itself, as times the plain job, and prints
 * the worst first.
 */
final class OptionsSuite {
  private static final String URLONCE = "\"$ROOT/urlonce\" ";
  private static final String JAVA =
      "java -XX:+UseSerialGC -Xmx1200m -cp \"$CLASSES\" " + JavaCalls.class.getName();
  private static final Row PLAIN = job("in", "");

  /** The plain job is timed again after so many rows, since a machine's speed drifts. */
  private static final int ROWS_PER_PLAIN = 6;

  /** How each input is made of the list of URLs. One that needs another comes after it. */
  private static final String INPUTS =
"""
in.tsv: awk 'BEGIN { print "url\\tscore" } { print $0 "\\t" NR * 7919 % 100003 }' in > in.tsv
in.csv: awk 'BEGIN { print "id,url" } { gsub(/"/, ""); print NR ",\\"" $0 "\\"" }' in > in.csv
in.jsonl: awk '{ gsub(/["\\\\]/, ""); print "{\\"id\\":" NR ",\\"url\\":\\"" $0 "\\"}" }' in > in.jsonl
in.cdx: awk 'BEGIN { print " CDX b a s" } { print "20240101000000", $1, 200 }' in > in.cdx
in.cdxj: awk '{ gsub(/["\\\\]/, ""); print "a)/ 20240101000000 {\\"url\\":\\"" $0 "\\"}" }' in > in.cdxj
in.xml: awk 'BEGIN { print "<urlset>" } { gsub(/[&<]/, "\\\\&amp;"); print "<url><loc>" $0 "</loc></url>" } END { print "</urlset>" }' in > in.xml
in.warc: awk '{ printf "WARC/1.1\\r\\nWARC-Type: response\\r\\nWARC-Target-URI: %s\\r\\nContent-Length: 0\\r\\n\\r\\n\\r\\n\\r\\n", $0 }' in > in.warc
in.parquet: java -cp "$CLASSES" org.urlonce.bench.ParquetPeer list in in.parquet
crlf.txt: sed 's/$/\\r/' in > crlf.txt
utf16.txt: iconv -c -f UTF-8 -t UTF-16 in > utf16.txt
in.gz: gzip -1 < in > in.gz
members.gz: split -C 1M --filter 'gzip -1' in > members.gz
in.zst: zstd -q < in > in.zst
in.zip: jar --create --no-manifest --file in.zip in
in.xz: xz < in > in.xz
in.bz2: bzip2 < in > in.bz2
files: mkdir files; split -n l/10000 -a 4 -d in files/
tenth: awk 'NR % 10 == 0' in > tenth
hosts: URLONCE in --by host --print-key | awk 'NR % 10 == 0 && /^[a-z0-9.-]+$/' > hosts
full: URLONCE in --seen full > /dev/null
"""
          .replace("URLONCE ", URLONCE);

  private static final List<Row> ROWS =
      List.of(
          job("in", "--match '^https://[a-m][a-z0-9.-]*/' --match '[0-9]{3}[a-z]+$'"),
          job("in", "--skip '(?i)\\.(jpe?g|png|gif|css|js|pdf)$'"),
          job("in", "--normalize"),
          job("in", "--ignore tracking,fragment"),
          job(
              "in",
              "--ignore tracking,fragment,scheme,www,trailing-slash,param-order,index,session"),
          job("in", "--ignore-param 'page*'"),
          job("in", "--by host"),
          job("in", "--by domain"),
          job("in", "--exclude-hosts hosts"),
          job("in", "--only-hosts hosts"),
          job("in", "--keep last"),
          job("in", "--keep shortest"),
          job("in.tsv", "-k url --keep max:score"),
          job("in", "--max-per-key 3"),
          job("in", "--only once"),
          job("in", "--exclude tenth"),
          job("in", "--intersect tenth"),
          job("in", "--count"),
          job("in", "--print-key"),
          job("in", "--add-key"),
          job("in", "-D out.duplicates"),
          job("in", "--sort"),
          job("in", "--sort-by host"),
          job("in", "--sort-by count"),
          job("in", "--part-size 100M --output-dir out"),
          job("in", "--shards 10 --output-dir out"),
          job("in", "--shards 10000 --output-dir out"),
          job("files", ""),
          job("files", "--output-dir out"),
          job("files", "--shards 10 --output-dir out"),
          job("files", "--shards 10000 --output-dir out"),
          job("in", "-m 128M"),
          job("in", "--threads 1"),
          job("in", "--method partition"),
          job("in", "--method sort"),
          job("in", "--method bitmap"),
          job("in", "--format raw"),
          job("crlf.txt", ""),
          job("utf16.txt", ""),
          job("in.tsv", "-k url"),
          job("in.csv", "-k url"),
          job("in.jsonl", "-k url"),
          job("in.tsv", "-k url --where 'score!=7'"),
          job("in.tsv", "-k url --removed out.tsv"),
          job("in.tsv", "-k url --count"),
          job("in.tsv", "-k url --sum score"),
          job("in", "--extract"),
          job("in.csv", "--extract"),
          job("in.jsonl", "--extract"),
          job("in.zip", ""),
          job("in.cdx", ""),
          job("in.cdxj", ""),
          job("in.xml", ""),
          job("in.warc", ""),
          job("in.parquet", "-k url -o out.parquet"),
          job("in.gz", ""),
          job("members.gz", ""),
          job("in.zst", ""),
          job("in.xz", ""),
          job("in.bz2", ""),
          job("in", "-o out.gz"),
          job("in", "-o out.zst"),
          job("in", "-o out.xz"),
          job("in", "-o out.bz2"),
          command("in", "survey FILE -T ."),
          job("in", "--seen out.store"),
          job("in", "--seen full"),
          job("in", "--seen full --dry-run"),
          command("in", "seen lookup full FILE"),
          command("in", "seen forget out.store FILE"),
          command("", "seen export full"),
          command("", "seen verify full"),
          command("", "seen merge out.new full"),
          command("", "seen expire out.store --older-than 1s"),
          new Row("`UrlOnce.run` from Java", "in", JAVA + " run FILE"),
          new Row("`UrlNormalizer` from Java, on one thread", "in", JAVA + " normalize FILE"),
          new Row("`SeenStore.add` from Java, on one thread", "in", JAVA + " add FILE"));

  private final Track track;
  private final Pattern only;
  private final Map<Row, Map<String, Double>> ratios = new LinkedHashMap<>();
  private final List<String> columns = new ArrayList<>();
  private final Map<Row, Double> spills = new HashMap<>();

  /** A script, in which FILE stands for its input or for a pipe. */
  private record Row(String name, String input, String script) {
    boolean takesPipe() {
      return input.matches("in(?!\\.parquet|\\.zip).*|.*\\.(txt|gz)") && !script.startsWith(JAVA);
    }

    /** These would take many minutes on a large input. */
    boolean isSlow() {
      return name.matches(".*(xz|bz2|SeenStore).*");
    }

    Entrant entrant(boolean piped) {
      Entrant entrant =
          Entrant.of(name, script.replace("FILE", piped ? "-" : input))
              .unchecked()
              .after(
                  (input.isEmpty()
                          ? "true"
                          : "find " + input + " -type f -exec cat {} + > /dev/null")
                      + (script.matches(".*seen \\w+ out.store.*")
                          ? "; cp -al full out.store"
                          : ""));
      return piped ? entrant.fedBy("cat " + input) : entrant;
    }
  }

  /** For the rows whose names hold a match. */
  OptionsSuite(Track track, Pattern only) {
    this.track = track;
    this.only = only;
  }

  /** A row that fails does not cost the columns that are done. */
  void run(long bytes, long seed, @Nullable Path list) throws IOException, InterruptedException {
    try {
      timeAll(bytes, seed, list);
    } finally {
      print();
    }
  }

  private void timeAll(long bytes, long seed, @Nullable Path list)
      throws IOException, InterruptedException {
    track.generate("in", bytes / 5, 0.3, false, seed);
    time(bytes / 5_000_000 + " MB", true, false);
    track.generate("in", bytes / 500, 0.3, false, seed);
    time(bytes / 500_000_000 + " MB", true, true);
    if (list != null) {
      Files.copy(list, track.file("list"));
      // A control character or a stray byte would break the tables and the JSON that are made of
      // it.
      track.shell("tr -d '\\000-\\011\\013-\\037' < list | iconv -c -f UTF-8 -t UTF-8 > in");
      time("Real file", false, false);
    }
  }

  private static Row job(String input, String options) {
    return new Row(
        "`" + (input + " " + options).strip() + "`",
        input,
        URLONCE
            + "FILE -T . --stats stats "
            + options
            + (options.matches(".*(-o |--output-dir).*") ? "" : " -o out"));
  }

  private static Row command(String input, String command) {
    return new Row(
        "`" + command.replace(" FILE", "").replace(" -T .", "") + "`",
        input,
        URLONCE + command + " > out");
  }

  private void time(String title, boolean withPipe, boolean isSmall)
      throws IOException, InterruptedException {
    List<Row> rows =
        ROWS.stream()
            .filter(row -> only.matcher(row.name()).find() && (isSmall || !row.isSlow()))
            .toList();
    for (String recipe : INPUTS.lines().toList()) {
      String file = recipe.substring(0, recipe.indexOf(':'));
      if (rows.stream()
          .anyMatch(row -> row.input().equals(file) || row.script().contains(" " + file + " "))) {
        track.shell(recipe.substring(file.length() + 1));
      }
    }
    for (boolean piped : withPipe ? List.of(false, true) : List.of(false)) {
      String column = title + (piped ? ", piped" : "");
      List<Double> plain = new ArrayList<>();
      Map<Row, Double> seconds = new LinkedHashMap<>();
      for (Row row : rows.stream().filter(row -> !piped || row.takesPipe()).toList()) {
        if (seconds.size() % ROWS_PER_PLAIN == 0) {
          plain.add(track.time(PLAIN.entrant(piped)).seconds());
        }
        Track.Result result = track.time(row.entrant(piped));
        seconds.put(row, result.seconds());
        spills.putIfAbsent(
            row, isSmall ? 0 : (double) result.tempBytes() / Files.size(track.file("in")));
      }
      plain.add(track.time(PLAIN.entrant(piped)).seconds());
      double base = plain.stream().sorted().toList().get((plain.size() - 1) / 2);
      String heading = String.format(Locale.ROOT, "%s (%.2f s)", column, base);
      columns.add(heading);
      seconds.forEach(
          (row, own) ->
              ratios.computeIfAbsent(row, any -> new HashMap<>()).put(heading, own / base));
    }
    track.shell("rm -rf ./*");
  }

  private void print() throws IOException {
    StringBuilder table =
        new StringBuilder(
            "\n### Times as long as the plain job\n\n| | "
                + String.join(" | ", columns)
                + " | Temporary bytes, as times the text |\n|---|"
                + "--:|".repeat(columns.size() + 1)
                + "\n");
    Comparator<Map.Entry<Row, Map<String, Double>>> best =
        Comparator.comparing(row -> Collections.max(row.getValue().values()));
    for (Map.Entry<Row, Map<String, Double>> row :
        ratios.entrySet().stream().sorted(best.reversed()).toList()) {
      table.append("| ").append(row.getKey().name().replace("|", "\\|"));
      for (String column : columns) {
        table.append(" | ").append(text(row.getValue().get(column)));
      }
      table
          .append(" | ")
          .append(row.getKey().script().contains("--stats") ? text(spills.get(row.getKey())) : "")
          .append(" |\n");
    }
    Terminal.print(table.toString());
  }

  private static String text(@Nullable Double ratio) {
    return ratio == null ? "" : String.format(Locale.ROOT, "%.1f", ratio);
  }
}
