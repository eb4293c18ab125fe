package org.urlonce.survey;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.urlonce.Method;
import org.urlonce.Survey;
import org.urlonce.UsageException;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Need;
import org.urlonce.decide.Workspace;
import org.urlonce.group.Aggregate;
import org.urlonce.group.KeySink;
import org.urlonce.group.Partitioner;
import org.urlonce.group.Tally;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.chunk.ReadStats;
import org.urlonce.settings.JobSettings;
import org.urlonce.url.Hosts;
import org.urlonce.work.Budget;

/**
 * Surveys the keys in one read.
 *
 * <p>A {@link PageSample} holds all variants of some pages. If it holds all pages, every figure
 * comes from it and is exact. If not, it still gives the examples and the small differences. It may
 * well miss the one page that has a million variants, so large differences come from {@link
 * Sketches}. The hosts are grouped as any keys are, so their counts are always exact.
 */
public final class Surveyor {
  private static final int SHOWN = 20;
  private static final long MOST_SAMPLE_BYTES = 48 << 20;

  /** While the sample holds at least one page in this many, every rule is tried on every URL. */
  private static final int ALL_HOT_SCALE = 4;

  /** The same in every run, so that the same pages are sampled. */
  static final KeyHash HASH = KeyHash.quick(0x243F6A8885A308D3L, 0x13198A2E03707345L);

  private static final Comparator<Survey.Host> LARGEST_FIRST =
      Comparator.comparingLong(Survey.Host::records).reversed().thenComparing(Survey.Host::host);

  private final Workspace work;
  private final PageSample sample;
  private final Sketches sketches = new Sketches(Integer.MAX_VALUE);
  private final TreeSet<Survey.Host> hosts = new TreeSet<>(LARGEST_FIRST);

  public Surveyor(Workspace work) {
    this.work = work;
    this.sample = new PageSample(Math.min(MOST_SAMPLE_BYTES, work.budget().bytes() / 4));
  }

  /** Refuses the settings that would mean nothing here. */
  public static void check(JobSettings job) {

    if (job.parsing().isCompound()) {
      throw new UsageException("a survey is of URLs, so it takes one --key");
    } else if (!job.writing().suitsReport()
        || !Need.of(job).isEmpty()
        || job.parsing().rules().normalize()
        || job.sites().by() != null
        || job.resources().method() != Method.AUTO) {
      throw new UsageException(
          "a survey takes inputs, a key, filters and resources, and writes one file or stream");
    }
  }

  public Survey run() throws IOException {
    work.job().listener().plan(List.of(ChunkReader.READING, ChunkReader.COMPARING));
    Budget forHosts = work.budget().share(0.4);
    try (Partitioner byHost =
        new Partitioner(
            work.space(),
            forHosts,
            Aggregate.Shape.of(work.job()),
            work.hashes(),
            work.job().listener())) {
      work.reader().stream(() -> true, () -> new Counter(byHost.intake()));
      byHost.drain(forHosts, LargestHosts::new);
    }
    SampleFigures figures = new SampleFigures(sample.urls(), newRules());
    ReadStats stats = work.reader().stats();
    long records = stats.records() - stats.blanks() - stats.filtered().total();
    long distinct =
        sample.isWhole() ? sample.urls().size() : Math.min(records, sketches.distinct(0));
    return new Survey(
        records,
        distinct,
        sample.isWhole(),
        rules(distinct, figures),
        params(figures),
        List.copyOf(hosts));
  }

  private Rules newRules() {
    return new Rules(work.job().parsing().keys().isEmpty());
  }

  private List<Survey.Rule> rules(long distinct, SampleFigures figures) {
    List<Survey.Rule> rules = new ArrayList<>();
    for (int rule = 0; rule < Rules.NAMES.size(); rule++) {
      long before = rule == 0 ? distinct : rules.get(0).distinct();
      SampleFigures.Merges merges = figures.ofRule(rule);
      long bySketch = rule == Rules.HOST ? sketches.distinctPaths() : sketches.distinct(rule + 1);
      boolean isLarge = !sample.isWhole() && before - bySketch > before * Sketches.KEY_NOISE;
      long left =
          isLarge
              ? bySketch
              : before
                  - Math.min(
                      merges.count() * sample.scale(),
                      sample.isWhole() ? before : (long) (2 * before * Sketches.KEY_NOISE));
      rules.add(new Survey.Rule(Rules.NAMES.get(rule), left, merges.example()));
    }
    return rules;
  }

  private List<Survey.Param> params(SampleFigures figures) {
    Map<String, SampleFigures.Param> sampled = figures.params();
    Map<String, Long> merges = new HashMap<>();
    sampled.forEach(
        (name, param) ->
            merges.put(name, (param.amongThemselves() + param.withBare()) * sample.scale()));
    if (!sample.isWhole()) {
      sketches.forEachParam(
          (name, param) -> {
            SampleFigures.Param seen = sampled.getOrDefault(name, new SampleFigures.Param(0, 0));
            merges.put(
                name,
                param.amongThemselves(seen.amongThemselves() * sample.scale())
                    + seen.withBare() * sample.scale());
          });
    }
    return merges.entrySet().stream()
        .filter(param -> param.getValue() > 0)
        .map(param -> new Survey.Param(param.getKey(), param.getValue()))
        .sorted(
            Comparator.comparingLong(Survey.Param::merges)
                .reversed()
                .thenComparing(Survey.Param::name))
        .limit(SHOWN)
        .toList();
  }

  /** One thread's part of the read. */
  private final class Counter implements ChunkVisitor {
    private final KeySink byHost;
    private final Sketches own = new Sketches(work.budget().share(0.15).perThread());
    private final Rules rules = newRules();
    private final Hosts finder = new Hosts(false);
    private final Tally one = new Tally().set(0, 1, 0);

    /** The hashes of some recent URLs. A popular one need not be looked at again. */
    private final long[] recent = new long[1 << 12];

    Counter(KeySink byHost) {
      this.byHost = byHost;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      Slice url = new Slice();
      Slice host = new Slice();
      Slice noPayload = new Slice();
      // Two loops, so that each loop's tables have the processor's cache to themselves.
      for (int record = 0; record < chunk.count(); record++) {
        if (chunk.key(record, url)) {
          count(url, HASH.of(url));
        }
      }
      for (int record = 0; record < chunk.count(); record++) {
        if (chunk.key(record, url) && finder.find(url, host)) {
          byHost.accept(host, one, noPayload);
        }
      }
    }

    @Override
    public void finish() throws IOException {
      byHost.finish();
      sketches.addAll(own);
    }

    private void count(Slice url, long hash) {
      int slot = (int) hash & (recent.length - 1);
      if (recent[slot] != hash) {
        recent[slot] = hash;
        rules.start(url);
        long pageHash = HASH.of(rules.page());
        own.add(url, hash, rules, pageHash, sample.scale() <= ALL_HOT_SCALE);
        sample.add(pageHash, hash, url);
      }
    }
  }

  private final class LargestHosts implements KeySink {
    private long least;

    @Override
    public void accept(Slice host, Tally tally, Slice payload) {
      if (tally.count >= least) {
        synchronized (hosts) {
          hosts.add(new Survey.Host(host.toString(), tally.count));
          if (hosts.size() > SHOWN) {
            hosts.pollLast();
            least = hosts.last().records();
          }
        }
      }
    }
  }
}
