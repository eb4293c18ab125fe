package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** A random job: its records as the model sees them, the files that hold them, and its options. */
final class Scenario {
  /** A record: its key or null, and how it is written. Strings hold one byte in each character. */
  record Row(String key, String line) {}

  final Random random;
  final Format format;
  final UrlRules rules;
  final Method method;
  final List<List<Row>> inputs = new ArrayList<>();
  final List<Set<String>> excluded = new ArrayList<>();
  final List<Set<String>> intersected = new ArrayList<>();
  final JobBuilder job = Job.builder();
  final List<Compression> compressions = new ArrayList<>();
  Keep keep = Keep.FIRST;
  Only only = Only.ALL;
  Order order = Order.INPUT;
  boolean reverse;
  boolean count;
  boolean printKey;
  boolean pipes;
  MemoryHistory history;
  int blanks;

  private final Path folder;
  private final List<String> pool = new ArrayList<>();
  private int files;

  Scenario(long seed, Path folder) throws IOException {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.folder = folder;
    format = pick(Format.values());
    rules =
        pick(
            UrlRules.BYTES,
            UrlRules.BYTES,
            UrlRules.NORMALIZE.ignoring(Ignore.FRAGMENT, Ignore.WWW));
    method = pick(Method.AUTO, Method.AUTO, Method.PARTITION, Method.SORT, Method.SIEVE);
    job.format(format)
        .rules(rules)
        .method(method)
        .tempDirectory(folder)
        .threads(1 + random.nextInt(4));
    job.memory(Size.kibibytes(pick(32, 40, 64, 200, 8192)));
    if (!format.isPlain()) {
      job.key(format == Format.JSONL ? "m.url" : pick("url", "2"));
    }
    for (int size = pick(1, 30, 600, 2500); pool.size() < size; ) {
      pool.add(randomUrl());
    }
    pipes = random.nextInt(3) == 0;
    for (int i = random.nextInt(3); i >= 0; i--) {
      job.input(input(content(pick(0, 5, 400, 2000))));
    }
    chooseOptions();
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  String delimiter() {
    return format == Format.CSV ? "," : "\t";
  }

  String header() {
    return format.isTable() ? "n" + delimiter() + "url\r\n" : "";
  }

  private boolean sometimes() {
    return random.nextInt(5) == 0;
  }

  private void chooseOptions() throws IOException {
    printKey = sometimes();
    if (method != Method.SIEVE && random.nextInt(4) > 0) {
      keep = sometimes() ? Keep.LAST : Keep.FIRST;
      only = sometimes() ? pick(Only.ONCE, Only.REPEATED) : Only.ALL;
      order =
          random.nextInt(3) > 0
              ? Order.INPUT
              : pick(Order.KEY, Order.KEY, Order.COUNT, Order.by(Model::lastTwoBytes));
      reverse = !order.equals(Order.INPUT) && random.nextBoolean();
      count = sometimes() && (format != Format.JSONL || printKey);
      while (sometimes()) {
        job.exclude(list(excluded));
      }
      while (sometimes()) {
        job.intersect(list(intersected));
      }
      if (random.nextInt(8) == 0) {
        history = new MemoryHistory(rules, someUrls().stream().map(this::keyOf).toList());
        job.seen(history).memory(Size.kibibytes(pick(1024, 8192)));
      }
    }
    if (method == Method.SORT && random.nextBoolean()) {
      job.fanIn(2 + random.nextInt(3));
    }
    job.keep(keep).only(only).order(order).reverse(reverse).count(count).printKey(printKey);
  }

  private String randomUrl() {
    StringBuilder url =
        new StringBuilder(
            pick("https://a.example/", "https://www.a.example/", "HTTP://b.example:80/", "x"));
    for (int i = random.nextInt(50) == 0 ? 100 + random.nextInt(400) : random.nextInt(12);
        i > 0;
        i--) {
      url.append(
          pick(
              "a",
              "b",
              "ab",
              "/",
              ",",
              "\"",
              "\u00e9",
              "\u00ff",
              "#",
              "%41",
              format == Format.JSONL ? "\\" : "\0",
              "c d"));
    }
    return url.toString();
  }

  private String content(int records) {
    List<Row> rows = new ArrayList<>();
    StringBuilder content = new StringBuilder(header());
    for (int n = 0; n < records; n++) {
      if (format != Format.RAW && random.nextInt(40) == 0) {
        content.append(" \r\n");
        blanks++;
      }
      boolean keyless = n > 0 && format != Format.LINES && random.nextInt(25) == 0;
      String url = keyless ? "" : pool.get(random.nextInt(pool.size()));
      String line = line(n, url);
      rows.add(new Row(keyless && format != Format.RAW ? null : keyOf(url), line));
      content.append(
          format == Format.LINES
              ? pick("", "", " \t") + url + pick("\n", "\n", "\r\n", "\r", " \n")
              : line);
    }
    inputs.add(rows);
    return content.toString();
  }

  private String line(int n, String url) {
    return switch (format) {
      case LINES, RAW -> url + "\n";
      case TSV -> n + "\t" + url + pick("\n", "\r\n");
      case CSV -> pick(n + "", "\"two\nlines\"") + ",\"" + url.replace("\"", "\"\"") + "\"\r\n";
      case JSONL ->
          "{\"n\":"
              + n
              + ",\"m\":{\"url\":\""
              + url.replace("\\", "\\\\").replace("\"", "\\\"").replace("/", pick("/", "\\/"))
              + "\"}}\n";
    };
  }

  private List<String> someUrls() {
    return pool.stream().filter(url -> random.nextBoolean()).toList();
  }

  private Input list(List<Set<String>> lists) throws IOException {
    List<String> urls = someUrls();
    lists.add(urls.stream().map(this::keyOf).collect(Collectors.toSet()));
    return input(urls.stream().map(url -> url + "\n" + url + "\n").collect(Collectors.joining()));
  }

  private Input input(String content) throws IOException {
    Compression compression =
        sometimes() ? pick(Compression.GZIP, Compression.ZSTD) : Compression.NONE;
    compressions.add(compression);
    byte[] bytes = Fixtures.pack(compression, content.getBytes(ISO_8859_1));
    String name = "input-" + files++;
    return pipes && random.nextBoolean()
        ? Input.stream(name, new ByteArrayInputStream(bytes))
        : Input.file(Files.write(folder.resolve(name), bytes));
  }

  private String keyOf(String url) {
    return new String(new UrlNormalizer(rules).key(url.getBytes(ISO_8859_1)), ISO_8859_1);
  }
}
