package org.urlonce.run.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Input;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Records;
import org.urlonce.format.recognize.Purpose;
import org.urlonce.key.BlockLine;
import org.urlonce.key.BlockList;
import org.urlonce.key.KeyFilter;
import org.urlonce.key.KeyPattern;
import org.urlonce.key.KeyPlan;
import org.urlonce.key.Value;
import org.urlonce.read.Limits;
import org.urlonce.read.catalog.Catalog;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.source.Finder;
import org.urlonce.read.source.Source;
import org.urlonce.read.source.Sources;
import org.urlonce.read.unpack.SourceReaders;
import org.urlonce.regex.Regex;
import org.urlonce.run.check.Overlaps;
import org.urlonce.settings.Condition;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Resources;
import org.urlonce.settings.Sites;

/** Reads a job's block lists, compiles its patterns, and makes its plan for keys with them. */
public final class KeyPlanner {
  /**
   * The memory set aside for the rest of the process. It is below 128M, so that small block lists
   * fit with a {@code --memory} of 128M.
   */
  private static final long PROCESS_BYTES = 120L << 20;

  /**
   * Block lists and patterns may take one part in this many of the memory. The rest is for the
   * method, and for a table's slots while they grow.
   */
  private static final int MEMORY_SHARE = 2;

  /**
   * The patterns' automata share one part in this many of the memory, and each gets at most {@link
   * #MOST_PATTERN_BYTES}.
   */
  private static final int PATTERN_SHARE = 64;

  private static final int MOST_PATTERN_BYTES = 8 << 20;

  private static final String EXCEPTION =
      "a block list has no exceptions; give this host to the other one of --only-hosts and --exclude-hosts, or start a comment with #";

  private final JobSettings job;
  private final Finder finder;
  private final Limits limits;
  private final long capacity;
  private long used;
  private long lacking;
  private long passedOver;
  private String firstPassedOver = "";

  private KeyPlanner(JobSettings job, Finder finder, Limits limits) {
    Resources resources = job.resources();
    this.job = job;
    this.finder = finder;
    this.limits = limits;
    this.capacity =
        (resources.memory().bytes() - (resources.wholeProcess() ? PROCESS_BYTES : 0))
            / MEMORY_SHARE;
  }

  /** Makes a job's plan for keys. A bad pattern is refused before any block list is read. */
  public static KeyPlan plan(JobSettings job, Finder finder, Limits limits) throws IOException {
    Sites sites = job.sites();
    if (job.parsing().rules().normalize()
        && Stream.concat(sites.match().stream(), sites.skip().stream())
            .anyMatch(pattern -> pattern.chars().anyMatch(c -> c > 0x7F))) {
      throw new UsageException(
          "under URL rules a key is ASCII, so a pattern must be too; urlonce explain shows a URL's key");
    }
    KeyPlanner lists = new KeyPlanner(job, finder, limits);
    List<Condition> conditions = job.parsing().fields().where();
    List<String> patterns =
        Stream.of(
                sites.match().stream(),
                sites.skip().stream(),
                conditions.stream()
                    .filter(each -> each.test() == Condition.Test.MATCHES)
                    .map(Condition::value))
            .flatMap(each -> each)
            .toList();
    lists.reserve(patterns.stream().mapToLong(Regex::extraBytes).sum());
    long share =
        Math.min(
            MOST_PATTERN_BYTES,
            job.resources().memory().bytes() / PATTERN_SHARE / Math.max(1, patterns.size()));
    List<KeyPattern> match =
        sites.match().stream().map(text -> new KeyPattern("--match", text, share)).toList();
    List<KeyPattern> skip =
        sites.skip().stream().map(text -> new KeyPattern("--skip", text, share)).toList();
    List<List<KeyPattern>> where = conditions.stream().map(each -> compile(each, share)).toList();
    KeyFilter filter =
        new KeyFilter(
            lists.read(sites.excludeHosts()), lists.read(sites.onlyHosts()), match, skip, where);
    lists.finish();
    // To shard a file of plain lines, the lines need not be looked at before they are written.
    boolean needsSomeHost = job.parsing().keys().isEmpty() ? sites.needsHosts() : job.needsHosts();
    return new KeyPlan(
        job.parsing().rules(),
        filter,
        sites.by(),
        job.selection().keep(),
        job.parsing().fields().sums().size(),
        job.parsing().isCompound(),
        needsSomeHost);
  }

  /** Checks a condition's value, and compiles it if it is a pattern. */
  private static List<KeyPattern> compile(Condition condition, long bytes) {
    if (condition.test().orders()
        && new Value().read(Slice.of(condition.value().getBytes(UTF_8))) == null) {
      throw new UsageException(
          "--where '"
              + condition
              + "' needs a number such as 1204.5, or a time such as 2024-05-31T12:00:00Z");
    }
    return condition.test() == Condition.Test.MATCHES
        ? List.of(new KeyPattern("--where", condition.value(), bytes))
        : List.of();
  }

  private void reserve(long patternBytes) throws UrlOnceException {
    used = patternBytes;
    lacking = Math.max(0, used - capacity);
    finish();
  }

  /**
   * Leaves out the files of a UT1 or squidGuard category other than "domains" and "urls". The other
   * files hold words and patterns, not names.
   */
  private static List<Source> withoutNotes(List<Source> files) {
    List<String> categories =
        files.stream()
            .filter(file -> isCalled(file, "domains"))
            .map(file -> file.folder() + "/")
            .toList();
    return files.stream()
        .filter(
            file ->
                isCalled(file, "domains")
                    || isCalled(file, "urls")
                    || categories.stream().noneMatch((file.folder() + "/")::startsWith))
        .toList();
  }

  private static boolean isCalled(Source file, String name) {
    return file.fileName().equals(name + Compression.ofFile(file.name()).extension());
  }

  private @Nullable BlockList read(List<Input> lists) throws IOException {
    if (lists.isEmpty()) {
      return null;
    }
    BlockList hosts = new BlockList(capacity);
    for (Input list : lists) {
      JobSettings reading = job.onlyReading(list);
      List<Source> sources = withoutNotes(Sources.of(reading, finder).all());
      Overlaps.checkReports(job, sources);
      if (job.writing().output() instanceof Output.FileOutput file) {
        Overlaps.checkIsNone(file.path(), "the output", sources);
      }
      Catalog catalog = new Catalog(reading, sources, limits, Purpose.KEYS);
      catalog.recognizeFiles();
      try (SourceReaders readers = new SourceReaders(sources, limits)) {
        new ChunkReader(readers, catalog, KeyPlan.AS_WRITTEN, limits, 1, Listener.SILENT)
            .stream(() -> true, () -> new Adder(hosts));
      }
      for (Source source : sources) {
        source.checkUnchanged();
      }
    }
    used += hosts.bytes();
    return hosts;
  }

  private void finish() throws UrlOnceException {
    if (passedOver > 0) {
      job.listener()
          .notice(
              "passed over "
                  + passedOver
                  + (passedOver == 1 ? " line" : " lines")
                  + " of the block lists, first "
                  + firstPassedOver);
    }
    if (lacking > 0) {
      long needed =
          job.resources().memory().bytes() + MEMORY_SHARE * (lacking + (used + lacking) / 8);
      throw new UrlOnceException(
          "block lists and patterns are held in memory, and these need --memory "
              + Size.mebibytes((needed >> 20) + 1));
    }
  }

  /**
   * Adds the entries of a block list. Once the memory is full, it only counts how much more the
   * remaining entries would need.
   */
  private final class Adder implements ChunkVisitor {
    private final BlockList hosts;
    private final BlockLine lines = new BlockLine();
    private @Nullable Source source;
    private long linesBefore;
    private boolean isOfAdBlocker;

    /** How many lines of this file look like exceptions, and the message about the first. */
    private long exceptions;

    private String firstException = "";

    Adder(BlockList hosts) {
      this.hosts = hosts;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      if (!chunk.source().equals(source)) {
        finish();
        source = chunk.source();
        linesBefore = source.head().lines();
      }
      Records records = chunk.records();
      Slice line = new Slice();
      for (int record = 0; record < chunk.count(); record++) {
        isOfAdBlocker |= BlockLine.isOfAdBlocker(records.text(record, line).trim());
        if (BlockLine.looksLikeException(line) && exceptions++ == 0) {
          firstException = explain(chunk, record, EXCEPTION);
        }
        try {
          for (byte[] entry : lines.read(line)) {
            add(Slice.of(entry));
          }
        } catch (BlockLine.Fault e) {
          passOver(
              1, passedOver == 0 ? explain(chunk, record, String.valueOf(e.getMessage())) : "");
        }
      }
      linesBefore += records.lines();
    }

    /** Ends a file. Only then is it sure that the file is no ad blocker's. */
    @Override
    public void finish() throws UrlOnceException {
      if (exceptions > 0 && !isOfAdBlocker) {
        passOver(exceptions, firstException);
      }
      exceptions = 0;
      isOfAdBlocker = false;
    }

    private void passOver(long count, String fault) throws UrlOnceException {
      firstPassedOver = passedOver == 0 ? fault : firstPassedOver;
      passedOver += count;
      if (!job.parsing().lenient()) {
        throw new UrlOnceException(firstPassedOver + "; --lenient passes over such lines");
      }
    }

    private String explain(Chunk chunk, int record, String fault) {
      return chunk.source().name()
          + ": "
          + new BadRecordException(chunk.records().start(record), fault)
              .at(chunk.source().layout(), linesBefore, chunk.records().bytes().array());
    }

    private void add(Slice host) {
      if (used + hosts.bytes() < capacity) {
        hosts.add(host);
      } else {
        lacking += host.length() + KeyTable.BYTES_PER_KEY;
      }
    }
  }
}
