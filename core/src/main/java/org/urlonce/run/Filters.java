package org.urlonce.run;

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
import org.urlonce.key.FieldTest;
import org.urlonce.key.KeyFilter;
import org.urlonce.key.KeyPattern;
import org.urlonce.key.KeyPlan;
import org.urlonce.read.Catalog;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.Finder;
import org.urlonce.read.Limits;
import org.urlonce.read.Source;
import org.urlonce.read.SourceReaders;
import org.urlonce.settings.Condition;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Resources;
import org.urlonce.settings.Sites;

/** Reads a job's block lists, compiles its patterns, and makes its plan for keys with them. */
public final class Filters {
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

  private final JobSettings job;
  private final Finder finder;
  private final Limits limits;
  private final long capacity;
  private long used;
  private long lacking;
  private long passedOver;
  private String firstPassedOver = "";

  private Filters(JobSettings job, Finder finder, Limits limits) {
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
    Filters lists = new Filters(job, finder, limits);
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
    lists.reserve(patterns.stream().mapToLong(KeyPattern::extraBytes).sum());
    long share =
        Math.min(
            MOST_PATTERN_BYTES,
            job.resources().memory().bytes() / PATTERN_SHARE / Math.max(1, patterns.size()));
    List<KeyPattern> match =
        sites.match().stream().map(text -> new KeyPattern("--match", text, share)).toList();
    List<KeyPattern> skip =
        sites.skip().stream().map(text -> new KeyPattern("--skip", text, share)).toList();
    List<FieldTest> where =
        conditions.stream()
            .map(each -> new FieldTest(each, text -> new KeyPattern("--where", text, share)))
            .toList();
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

    Adder(BlockList hosts) {
      this.hosts = hosts;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      linesBefore = chunk.source().equals(source) ? linesBefore : chunk.source().head().lines();
      source = chunk.source();
      Records records = chunk.records();
      Slice line = new Slice();
      for (int record = 0; record < chunk.count(); record++) {
        try {
          for (byte[] entry : lines.read(records.text(record, line))) {
            add(Slice.of(entry));
          }
        } catch (BlockLine.Fault e) {
          if (passedOver++ == 0) {
            firstPassedOver =
                String.valueOf(
                    new BadRecordException(records.start(record), String.valueOf(e.getMessage()))
                        .in(source.name(), source.layout(), linesBefore, records.bytes().array())
                        .getMessage());
          }
          if (!job.parsing().lenient()) {
            throw new UrlOnceException(firstPassedOver + "; --lenient passes over such lines");
          }
        }
      }
      linesBefore += records.lines();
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
