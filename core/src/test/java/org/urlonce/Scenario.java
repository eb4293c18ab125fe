package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A random job: its records as the model sees them, the files that hold them, and its options. */
final class Scenario {
  /**
   * A record. Strings hold one byte in each character.
   *
   * @param key null if it has none
   * @param written what the key was made of
   * @param rank the record with the greater rank survives, and null ranks lowest
   * @param filteredBy the filter that takes it out, or null
   * @param score what it adds to a sum
   * @param lineNumber where it starts
   */
  record Row(
      String key,
      String line,
      String written,
      BigDecimal rank,
      Reason filteredBy,
      BigDecimal score,
      long lineNumber) {
    boolean passes() {
      return filteredBy == null;
    }
  }

  private static final Pattern LINE_END = Pattern.compile("\r{0,3}\n|\r");

  final Random random;
  final Format format;
  final UrlRules rules;
  final Method method;
  final List<List<Row>> inputs = new ArrayList<>();
  final List<Set<String>> excluded = new ArrayList<>();
  final List<Set<String>> intersected = new ArrayList<>();
  final JobBuilder job = Job.builder();
  final List<Compression> compressions = new ArrayList<>();
  final int threads;
  final boolean escapes;
  Keep keep = Keep.FIRST;
  Only only = Only.ALL;
  final By by;
  int limit = 1;
  boolean addKey;
  Order order = Order.INPUT;
  boolean reverse;
  boolean count;
  boolean printKey;
  boolean sums;
  boolean pipes;
  MemoryHistory history;
  int blanks;

  private final Path folder;
  private final List<Value> pool = new ArrayList<>();
  private final boolean compound;
  private final boolean named;
  private final ColumnFiles columnFiles;
  private final boolean lenient;
  private final boolean ordersByHost;
  private Value firstValue;
  private int files;
  private final String filter;
  private final String where;

  /** What a key is made of. The language counts only in a compound key. */
  private record Value(String url, String language) {}

  /** Draws a random job: on Parquet files if {@code columnFiles} is given, and else on text. */
  Scenario(long seed, Path folder, ColumnFiles columnFiles) throws IOException {
    this.columnFiles = columnFiles;
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.folder = folder;
    format =
        columnFiles != null
            ? Format.PARQUET
            : pick(Format.LINES, Format.RAW, Format.CSV, Format.TSV, Format.JSONL, Format.CDX);
    lenient = !format.isPlain() && sometimes();
    escapes = format == Format.CSV && random.nextInt(3) == 0;
    job.lenient(lenient);
    if (escapes) {
      job.escape('\\');
    }
    rules =
        pick(
            UrlRules.BYTES,
            UrlRules.BYTES,
            UrlRules.NORMALIZE.ignoring(Ignore.FRAGMENT, Ignore.WWW, pick(Ignore.values())));
    method =
        pick(Method.AUTO, Method.AUTO, Method.PARTITION, Method.SORT, Method.SIEVE, Method.SIEVE);
    threads = random.nextInt(12) == 0 ? 32 : 1 + random.nextInt(4);
    job.format(format).rules(rules).method(method).tempDirectory(folder).threads(threads);
    job.memory(Size.kibibytes(threads == 32 ? 1200 : pick(32, 40, 64, 200, 8192)));
    compound = !format.isPlain() && random.nextInt(3) == 0;
    named = format == Format.JSONL || (format != Format.CDX && random.nextBoolean());
    if (!format.isPlain()) {
      job.key(format == Format.JSONL ? "m.url" : named ? "url" : "2");
    }
    if (compound) {
      job.key(named ? "lang" : "3");
    }
    by = hasHosts() && random.nextInt(6) == 0 ? pick(By.values()) : null;
    ordersByHost = hasHosts() && random.nextInt(12) == 0;
    filter = random.nextInt(4) > 0 ? "" : pick("exclude-hosts", "only-hosts", "match", "skip");
    where = format.isPlain() || !sometimes() ? "" : pick("=en", "!=en", "~^[de]e?$");
    if (!where.isEmpty()) {
      job.where((named ? "lang" : "3") + where);
    }
    chooseSurvivors();
    for (int size = pick(1, 30, 600, 2500); pool.size() < size; ) {
      pool.add(
          new Value(
              randomUrl(),
              format == Format.CDX
                  ? pick("en", "de")
                  : pick("en", "de", "", "N/A", format == Format.TSV ? "e n" : "e\tn")));
    }
    pipes = format != Format.PARQUET && random.nextInt(3) == 0;
    for (int i = random.nextInt(3); i >= 0; i--) {
      job.input(input("input-" + files++, content(pick(0, 5, 400, 2000)), format, pipes));
    }
    chooseOptions();
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  boolean hasHosts() {
    return !rules.ignored().contains(Ignore.HOST);
  }

  /** Whether the output is Parquet. */
  boolean copiesRows() {
    return format == Format.PARQUET && !printKey;
  }

  /** The content of an output. For a Parquet output, only the first column is returned. */
  String read(Path file, Compression compression) throws IOException {
    return copiesRows() ? columnFiles.read(file) : Fixtures.read(file, compression);
  }

  /** A cell of CSV in quotes. */
  String quoted(String cell) {
    return '"' + cell.replace("\"", escapes ? "\\\"" : "\"\"") + '"';
  }

  String delimiter() {
    return format == Format.CSV ? "," : "\t";
  }

  String header() {
    return header(format);
  }

  /** A key as it is printed. */
  static String text(String key) {
    return key.replace("\n", "%0A").replace("\r", "%0D");
  }

  private static String header(Format format) {
    return format.isTable()
        ? "n,url,lang,score\r\n".replace(',', format == Format.CSV ? ',' : '\t')
        : format == Format.CDX ? " CDX N a x y\n" : "";
  }

  private boolean sometimes() {
    return random.nextInt(5) == 0;
  }

  /** The host of one of our URLs or keys, or null. */
  static String hostOf(String url) {
    Matcher host = Pattern.compile("(?i)(?:https?://)?((?:www\\.)?[ab]\\.example)").matcher(url);
    return host.lookingAt() ? host.group(1) : null;
  }

  private void chooseSurvivors() {
    if (by != null) {
      job.by(by);
    }
    Input hosts = Fixtures.text("hosts", "# Some hosts\n0.0.0.0 www.a.example\n*.B.example\n");
    switch (filter) {
      case "exclude-hosts" -> job.excludeHosts(hosts);
      case "only-hosts" -> job.onlyHosts(hosts);
      case "match" -> job.match("ab+").match("^x");
      case "skip" -> job.skip("ab+").skip("^x");
      default -> {}
    }
    keep = sometimes() ? Keep.LAST : Keep.FIRST;
    String field = scoreField();
    keep =
        random.nextInt(3) > 0
            ? keep
            : format.isPlain()
                ? Keep.SHORTEST
                : pick(Keep.SHORTEST, Keep.max(field), Keep.min(field));
    limit = method != Method.SIEVE && sometimes() ? pick(2, 3, 40, 1_000_000) : 1;
    job.maxPerKey(limit);
  }

  /** Why the filters take out a record with this value and language, or null. */
  private Reason filteredBy(Value value, String language) {
    if (!where.isEmpty()
        && !(where.startsWith("~")
            ? language.equals("de")
            : language.equals("en") == where.startsWith("="))) {
      return Reason.WHERE;
    }
    return passes(value)
        ? null
        : filter.endsWith("hosts")
            ? Reason.HOSTS
            : filter.equals("match") ? Reason.MATCH : Reason.SKIP;
  }

  String scoreField() {
    return named ? "score" : "4";
  }

  /** Whether a value passes the filter. Null stands for a record that has no value. */
  private boolean passes(Value value) {
    String host = value == null ? null : hostOf(value.url());
    String url = value == null ? null : underRules(value);
    boolean listed =
        host != null && (!host.equals("a.example") || rules.ignored().contains(Ignore.WWW));
    boolean matches = url != null && (url.contains("ab") || url.startsWith("x"));
    return switch (filter) {
      case "exclude-hosts" -> !listed;
      case "only-hosts" -> listed;
      case "match" -> matches;
      case "skip" -> !matches;
      default -> true;
    };
  }

  private BigDecimal rankOf(Value value, String score) {
    return switch (keep.rank()) {
      case SHORTEST -> BigDecimal.valueOf(-value.url().length());
      case MAX -> score.isEmpty() ? null : new BigDecimal(score);
      case MIN -> score.isEmpty() ? null : new BigDecimal(score).negate();
      default -> null;
    };
  }

  private void chooseOptions() throws IOException {
    printKey = sometimes() || (format == Format.PARQUET && (ordersByHost || random.nextBoolean()));
    addKey = sometimes() && !copiesRows();
    if (ordersByHost || random.nextInt(4) > 0) {
      only = sometimes() ? pick(Only.ONCE, Only.REPEATED) : Only.ALL;
      order =
          ordersByHost
              ? Order.HOST
              : copiesRows() || random.nextInt(3) > 0
                  ? Order.INPUT
                  : pick(Order.KEY, Order.KEY, Order.COUNT, Order.by(Model::lastTwoBytes));
      reverse = !order.equals(Order.INPUT) && random.nextBoolean();
      count = sometimes() && (format != Format.JSONL || printKey) && !copiesRows();
      sums =
          sometimes() && !format.isPlain() && (format != Format.JSONL || printKey) && !copiesRows();
      if (sums) {
        job.sum(scoreField());
      }
      while (random.nextInt(4) == 0) {
        job.exclude(list(excluded));
      }
      while (sometimes()) {
        job.intersect(list(intersected));
      }
      if (method != Method.SIEVE && by == null && random.nextInt(6) == 0) {
        history = new MemoryHistory(rules, someValues().stream().map(this::keyOf).toList());
        job.seen(history).memory(Size.kibibytes(pick(1024, 8192)));
      }
    }
    if (method == Method.SORT && random.nextBoolean()) {
      job.fanIn(2 + random.nextInt(3));
    }
    job.keep(keep)
        .only(only)
        .order(order)
        .reverse(reverse)
        .count(count)
        .printKey(printKey)
        .addKey(addKey);
  }

  private String randomUrl() {
    StringBuilder url =
        new StringBuilder(
            pick(
                "https://a.example/",
                "https://www.a.example/",
                "HTTP://b.example:80/",
                ordersByHost ? "/x" : "x"));
    for (int i = random.nextInt(50) == 0 ? 100 + random.nextInt(400) : random.nextInt(12);
        i > 0;
        i--) {
      String lineBreak =
          format == Format.CSV || format == Format.JSONL || format == Format.PARQUET
              ? pick("a\nb", "a\r\nb")
              : "ab";
      url.append(
          pick(
              "a",
              "b",
              lineBreak,
              "/",
              ",",
              "\"",
              "\u00e9",
              "\u00ff",
              "#",
              "%41",
              format == Format.JSONL ? "\\" : "a\0bc",
              "c d"));
    }
    // A field of a CDX index cannot hold spaces, and a Parquet string must be UTF-8.
    return format == Format.CDX
        ? url.toString().replace(' ', '+')
        : format == Format.PARQUET
            ? url.toString().replaceAll("[^\\x01-\\x7F]", "e")
            : url.toString();
  }

  private String content(int records) {
    List<Row> rows = new ArrayList<>();
    int keylessOneIn = pick(25, 25, 2);
    StringBuilder content = new StringBuilder(header());
    long linesBefore = 0;
    int counted = 0;
    for (int n = 0; n < records; n++) {
      if (format != Format.RAW && format != Format.PARQUET && random.nextInt(40) == 0) {
        content.append(" \r\n");
        blanks++;
      }
      boolean keyless = n > 0 && format != Format.LINES && random.nextInt(keylessOneIn) == 0;
      Value value =
          keyless
              ? new Value(format.isTable() ? pick("", "\\N", "NULL", "n/a", "#REF!") : "", "en")
              : pool.get(random.nextInt(pool.size()));
      if (n == 0 && (hostOf(value.url()) == null || keyOf(value) == null)) {
        // If no key had a host, the job would be refused for using the wrong key.
        value = new Value("https://a.example/", "en");
      }
      String score =
          pick(
              "",
              "1",
              "1.0",
              "-2.5",
              "1e3",
              n % 64 == 1 ? "9007199254740993" : "0.1",
              n % 64 == 2 ? "9007199254740992" : "-0.25",
              Integer.toString(random.nextInt(50)));
      String line = line(format, n, value, score);
      boolean hasValue = (!keyless || format == Format.RAW) && hasAllParts(value);
      firstValue = firstValue != null ? firstValue : value;
      String language = value.language();
      linesBefore += LINE_END.matcher(content).region(counted, content.length()).results().count();
      counted = content.length();
      if (lenient && n > 0 && format != Format.PARQUET && random.nextInt(20) == 0) {
        boolean keepsKey = format == Format.CSV && random.nextBoolean();
        line = keepsKey ? line(format, n, value, "\"5\" inch") : broken(line);
        hasValue &= keepsKey;
        language = keepsKey ? language : "";
        score = "";
      }
      rows.add(
          new Row(
              hasValue ? keyOf(value) : null,
              format == Format.PARQUET ? n + "\n" : line,
              joined(value.url(), value),
              rankOf(value, score),
              filteredBy(hasValue ? value : null, language),
              new BigDecimal(score.isEmpty() ? "0" : score),
              format == Format.PARQUET ? n + 1 : linesBefore + 1));
      content.append(
          format == Format.LINES
              ? pick("", "", " \t") + value.url() + pick("\n", "\n", "\r\n", "\r", " \n", "\r\r\n")
              : line);
    }
    inputs.add(rows);
    return content.toString();
  }

  /**
   * Whether a key is complete. A compound key's second part may be empty only if the first is a URL
   * or a path.
   */
  private boolean hasAllParts(Value value) {
    return !compound || !value.language().isEmpty() || !value.url().startsWith("x");
  }

  private String broken(String line) {
    return format == Format.JSONL
        ? line.replace("}}\n", "\n")
        : line.stripTrailing() + (format == Format.CDX ? " " : delimiter().repeat(4)) + "more\n";
  }

  private String line(Format kind, int n, Value value, String score) {
    String url = value.url();
    return switch (kind) {
      case LINES, RAW -> url + "\n";
      case TSV ->
          n + "\t" + url + "\t" + value.language() + "\t" + score + pick("\n", "\r\n", "\r\r\n");
      case CSV ->
          pick(n + "", "\"two\nlines\"")
              + ","
              + (url.startsWith("\\") ? url : quoted(url))
              + ","
              + value.language()
              + ","
              + score
              + "\r\n";
      case CDX ->
          n
              + " "
              + (url.isEmpty() ? "-" : url)
              + " "
              + value.language()
              + " "
              + (score.isEmpty() ? "-" : score)
              + "\n";
      // This text is later split into the rows and columns of a Parquet file.
      case PARQUET -> String.join("\1", n + "", url, value.language(), score) + "\2";
      default ->
          "{\"n\":"
              + n
              + ",\"score\":"
              + (score.isEmpty() ? "null" : score)
              + ",\"lang\":"
              + json(value.language())
              + ",\"m\":{\"url\":"
              + json(url)
              + "}}\n";
    };
  }

  private String json(String text) {
    return '"'
        + text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("/", pick("/", "\\/"))
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("\t", "\\t")
        + '"';
  }

  private List<Value> someValues() {
    return pool.stream()
        .filter(value -> random.nextInt(by == null ? 2 : pool.size()) == 0 && keyOf(value) != null)
        .toList();
  }

  /**
   * Makes a list to exclude or intersect with. It holds URLs, printed keys, or records in the
   * inputs' format, and its file name may not show which.
   */
  private Input list(List<Set<String>> lists) throws IOException {
    // A list that shares no key with the inputs might be refused. ListCheckTest covers that.
    List<Value> values =
        Stream.concat(someValues().stream(), Stream.ofNullable(firstValue)).toList();
    lists.add(values.stream().map(this::keyOf).collect(Collectors.toSet()));
    // If the key is a column's number, a list of plain lines can look like a table, and only an
    // option could settle which it is.
    boolean likeInputs = (!named && format != Format.CDX) || random.nextBoolean();
    StringBuilder content = new StringBuilder(likeInputs ? header() : "");
    for (Value value : values) {
      boolean printed = compound || value.url().contains("\n") || random.nextBoolean();
      content.append(
          (likeInputs
                  ? line(format, 1, value, format == Format.JSONL ? "[]" : "none")
                  : (printed ? text(keyOf(value)) : value.url()) + "\n")
              .repeat(2));
    }
    String extension =
        pick(
            "",
            ".dat",
            likeInputs ? format.extension() : ".txt",
            format == Format.JSONL ? ".json" : "");
    return input(
        "list-" + files++ + extension,
        content.toString(),
        likeInputs ? format : Format.LINES,
        true);
  }

  private Input input(String name, String content, Format kind, boolean mayBePipe)
      throws IOException {
    if (kind == Format.PARQUET) {
      compressions.add(Compression.NONE);
      columnFiles.write(
          folder.resolve(name),
          Pattern.compile("\2")
              .splitAsStream(content)
              .filter(row -> !row.isEmpty())
              .map(row -> List.of(row.split("\1", -1)))
              .toList());
      return Input.file(folder.resolve(name));
    }
    Compression compression =
        sometimes() ? pick(Compression.GZIP, Compression.ZSTD) : Compression.NONE;
    compressions.add(compression);
    byte[] bytes = Fixtures.pack(compression, content.getBytes(ISO_8859_1));
    return mayBePipe && random.nextBoolean()
        ? Input.stream(name, new ByteArrayInputStream(bytes))
        : Input.file(Files.write(folder.resolve(name), bytes));
  }

  private String underRules(Value value) {
    return new String(new UrlNormalizer(rules).key(value.url().getBytes(ISO_8859_1)), ISO_8859_1);
  }

  private String keyOf(Value value) {
    String url = by == null ? underRules(value) : hostOf(underRules(value));
    return url == null || !hasAllParts(value)
        ? null
        : joined(by == By.DOMAIN ? url.replace("www.", "") : url, value);
  }

  private String joined(String url, Value value) {
    return compound ? url + "\t" + value.language().replace("\t", "\t ") : url;
  }
}
