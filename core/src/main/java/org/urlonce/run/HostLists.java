package org.urlonce.run;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
import org.urlonce.key.HostLine;
import org.urlonce.key.HostSet;
import org.urlonce.key.KeyFilter;
import org.urlonce.key.KeyPlan;
import org.urlonce.read.Catalog;
import org.urlonce.read.Chunk;
import org.urlonce.read.ChunkReader;
import org.urlonce.read.ChunkVisitor;
import org.urlonce.read.Limits;
import org.urlonce.read.Source;
import org.urlonce.read.SourceReaders;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Resources;
import org.urlonce.settings.Sites;

/** Reads a job's lists of hosts, and makes its plan for keys with them. */
public final class HostLists {
  /** Set aside for the rest of the process. It is below 128M, so that small lists fit in that. */
  private static final long PROCESS_BYTES = 120L << 20;

  /** The rest is for the method, and for a table's slots while they grow. */
  private static final int MEMORY_SHARE = 2;

  private final JobSettings job;
  private final Sources.Finder finder;
  private final Limits limits;
  private final long capacity;
  private long used;
  private long lacking;

  private HostLists(JobSettings job, Sources.Finder finder, Limits limits) {
    Resources resources = job.resources();
    this.job = job;
    this.finder = finder;
    this.limits = limits;
    this.capacity =
        (resources.memory().bytes() - (resources.wholeProcess() ? PROCESS_BYTES : 0))
            / MEMORY_SHARE;
  }

  /** Refuses a bad pattern before it reads any list. */
  public static KeyPlan plan(JobSettings job, Sources.Finder finder, Limits limits)
      throws IOException {
    Sites sites = job.sites();
    if (job.parsing().rules().normalize()
        && Stream.concat(sites.match().stream(), sites.skip().stream())
            .anyMatch(pattern -> pattern.chars().anyMatch(c -> c > 0x7F))) {
      throw new UsageException(
          "under URL rules a key is ASCII, so a pattern must be too; urlonce explain shows a URL's key");
    }
    KeyFilter filter = new KeyFilter(null, null, sites.match(), sites.skip());
    if (!sites.excludeHosts().isEmpty() || !sites.onlyHosts().isEmpty()) {
      HostLists lists = new HostLists(job, finder, limits);
      filter =
          new KeyFilter(
              lists.read(sites.excludeHosts()),
              lists.read(sites.onlyHosts()),
              sites.match(),
              sites.skip());
      lists.checkRoom();
    }
    // To shard a plain list, its lines need not be looked at before they are written.
    boolean needsSomeHost = job.parsing().keys().isEmpty() ? sites.needsHosts() : job.needsHosts();
    return new KeyPlan(
        job.parsing().rules(), filter, sites.by(), job.selection().keep(), needsSomeHost);
  }

  private @Nullable HostSet read(List<Input> lists) throws IOException {
    if (lists.isEmpty()) {
      return null;
    }
    HostSet hosts = new HostSet(capacity);
    for (Input list : lists) {
      JobSettings reading = job.onlyReading(list);
      List<Source> sources = Sources.of(reading, finder).all();
      Overlaps.checkReports(job, sources);
      if (job.writing().output() instanceof Output.FileOutput file) {
        Overlaps.checkIsNone(file.path(), "the output", sources);
      }
      Catalog catalog = new Catalog(reading, sources, limits, false);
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

  private void checkRoom() throws UrlOnceException {
    if (lacking > 0) {
      long needed =
          job.resources().memory().bytes() + MEMORY_SHARE * (lacking + (used + lacking) / 8);
      throw new UrlOnceException(
          "the lists of hosts are held in memory, and these need --memory "
              + Size.mebibytes((needed >> 20) + 1));
    }
  }

  /** Once the memory is full, it only counts what the rest would take. */
  private final class Adder implements ChunkVisitor {
    private final HostSet hosts;
    private final HostLine lines = new HostLine();
    private @Nullable Source source;
    private long linesBefore;

    Adder(HostSet hosts) {
      this.hosts = hosts;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      linesBefore = chunk.source().equals(source) ? linesBefore : chunk.source().head().lines();
      source = chunk.source();
      Records records = chunk.records();
      Slice line = new Slice();
      Consumer<Slice> taker = this::add;
      for (int record = 0; record < chunk.count(); record++) {
        if (!lines.read(records.text(record, line), taker)) {
          throw new BadRecordException(
                  records.start(record),
                  "this is no host name, *.name, URL or entry of a hosts file")
              .in(source.name(), source.layout().lineName(), linesBefore, records.bytes().array());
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
