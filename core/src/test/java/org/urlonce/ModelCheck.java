package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.Disk;
import org.urlonce.read.Limits;
import org.urlonce.run.Engine;
import org.urlonce.run.plan.MemoryPlan;
import org.urlonce.settings.JobSettings;

/** Runs a scenario, and compares all that it writes with the model. */
final class ModelCheck {
  private static final int PART_SIZE = 12_000;

  /** Whether two keys had one hash. */
  final AtomicBoolean collided = new AtomicBoolean();

  /** Whether the sieve ran on a job with lists, and needed no third read. */
  boolean readsListsTwice;

  final Set<String> threadsSeen = ConcurrentHashMap.newKeySet();

  Totals check(Scenario scenario, Path folder) throws IOException {
    Set<String> remembered =
        new HashSet<>(scenario.history == null ? Set.of() : scenario.history.committed);
    Model model = new Model(scenario);
    Path duplicates = folder.resolve("duplicates");
    boolean withDuplicates = scenario.random.nextInt(4) == 0;
    if (withDuplicates) {
      scenario.job.duplicates(duplicates);
    }
    Path removed = folder.resolve("removed.tsv");
    boolean withRemoved = scenario.random.nextInt(4) == 0;
    if (withRemoved) {
      scenario.job.removed(removed);
    }
    Totals totals = runAndCompare(scenario, model, folder.resolve("out"));
    if (withRemoved) {
      // The removed records and the output together account for every record.
      assertThat(
              Files.readString(removed, ISO_8859_1)
                  .lines()
                  .skip(1)
                  .map(row -> row.substring(row.indexOf("input-"), row.lastIndexOf('\t')))
                  .toList())
          .isEqualTo(model.removed);
    }
    assertThat(totals.filteredBy()).containsAllEntriesOf(model.reasons);
    if (withDuplicates) {
      assertThat(scenario.read(duplicates, Compression.NONE))
          .isEqualTo(
              model.keyedHeader()
                  + model.duplicates.stream().map(model::keyedLine).collect(Collectors.joining()));
    }
    long noKey = model.kept.stream().filter(kept -> kept.row().key() == null).count();
    assertThat(
            new long[] {
              totals.kept(), totals.duplicates(), totals.filtered(), totals.blank(), totals.noKey()
            })
        .containsExactly(
            model.kept.size(),
            model.duplicates.size(),
            model.removed.size() - model.duplicates.size(),
            scenario.blanks,
            noKey);
    if (scenario.history != null) {
      model.kept.stream()
          .map(kept -> kept.row().key())
          .filter(Objects::nonNull)
          .forEach(remembered::add);
      assertThat(scenario.history.committed).isEqualTo(remembered);
    }
    return totals;
  }

  private Totals runAndCompare(Scenario scenario, Model model, Path out) throws IOException {
    int kind = scenario.random.nextInt(5);
    Compression compression =
        scenario.copiesRows()
            ? Compression.NONE
            : scenario.pick(Compression.NONE, Compression.NONE, Compression.GZIP);
    Totals totals;
    if (kind == 0 && !scenario.copiesRows()) {
      totals = run(scenario, Output.parts(out, new Size(PART_SIZE), compression));
      List<String> parts = new ArrayList<>();
      for (String name : Fixtures.names(out)) {
        parts.add(scenario.read(out.resolve(name), compression));
      }
      assertThat(parts).isEqualTo(model.parts(PART_SIZE));
    } else if (kind == 2 && scenario.hasHosts()) {
      int shards = scenario.pick(1, 2, 7);
      totals = run(scenario, Output.shards(out, shards, compression));
      assertThat(Fixtures.names(out)).hasSize(shards);
      for (int i = 0; i < shards; i++) {
        int shard = i;
        assertThat(scenario.read(out.resolve(Fixtures.names(out).get(i)), compression))
            .isEqualTo(model.output(kept -> shardOf(kept.row().key(), shards) == shard));
      }
    } else if (kind == 1 && !scenario.pipes && scenario.order.equals(Order.INPUT)) {
      totals = run(scenario, Output.directory(out));
      assertThat(Fixtures.names(out)).hasSameSizeAs(scenario.inputs);
      for (int i = 0; i < scenario.inputs.size(); i++) {
        int input = i;
        assertThat(
                scenario.read(
                    out.resolve(Fixtures.names(out).get(i)), scenario.compressions.get(i)))
            .isEqualTo(model.output(kept -> kept.input() == input));
      }
    } else {
      Path file = out.resolveSibling("out" + compression.extension());
      totals = run(scenario, Output.file(file));
      assertThat(scenario.read(file, compression)).isEqualTo(model.output(kept -> true));
    }
    return totals;
  }

  private static long shardOf(String key, int shards) {
    String host = key == null ? null : Scenario.hostOf(key);
    return host == null
        ? 0
        : ((KeyHash.seeded(0).of(Slice.of(host.getBytes(ISO_8859_1))) >>> 32) * shards) >>> 32;
  }

  /** Most runs have a hash that makes some keys collide, or most, or all. */
  private Totals run(Scenario scenario, Output output) throws IOException {
    long bits =
        scenario.pick(
            -1L, -1L, 0L, 0xC000_0000_0100_0003L, 0xFF00_0000_0000_0000L, 0x0000_00FF_FF00_0003L);
    Supplier<KeyHash> hashes =
        () -> {
          KeyHash good = KeyHash.seeded(scenario.random.nextLong());
          Map<Long, Long> whole = new ConcurrentHashMap<>();
          return (array, from, to) -> {
            long hash = good.of(array, from, to);
            collided.compareAndSet(
                false, whole.computeIfAbsent(hash & bits, unused -> hash) != hash);
            threadsSeen.add(Thread.currentThread().getName());
            return hash & bits;
          };
        };
    List<List<String>> plans = new ArrayList<>();

    JobSettings job =
        scenario.job.output(output).listener(Fixtures.notingPlans(plans)).build().settings();
    Limits limits = MemoryPlan.limitsOf(job);
    int chunkBytes =
        scenario.threads == 32 ? Math.min(256, limits.chunkBytes()) : limits.chunkBytes();
    Totals totals =
        Engine.run(
            job,
            new Limits(
                chunkBytes,
                limits.recordBytes(),
                limits.keyBytes(),
                limits.windowBytes(),
                limits.threads()),
            new Disk(),
            hashes);
    readsListsTwice =
        job.selection().hasLists() && plans.contains(List.of("reading", "pairing", "writing"));
    return totals;
  }
}
