package org.urlonce.decide;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.group.Tally;
import org.urlonce.key.Decimals;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleReader;
import org.urlonce.work.Budget;
import org.urlonce.work.Closer;
import org.urlonce.work.Workers;

/**
 * Compares hashes first, and moves only the keys that seem to be repeated.
 *
 * <ol>
 *   <li>The first read posts eight bytes for each key to a partition: see {@link
 *       FingerprintWriter}. A {@link BoundsShuffle} keeps where the records lie.
 *   <li>{@link Pairer} links the records that share a fingerprint.
 *   <li>The {@link SecondRead} sends keys along those links, and compares them.
 * </ol>
 *
 * For first occurrences, with lists or without, the second read also writes. With counts or a
 * survivor other than the first, later records must be compared before an earlier one is written,
 * so a third read does the writing.
 */
public final class SieveMethod implements Deduplicator {

  private static final String PAIRING = "pairing";

  /**
   * The bytes of input for each partition. If the lines are URLs, a partition's table then still
   * fits a core's cache.
   */
  private static final int PARTITION_BYTES = 4 << 20;

  /** With more partitions, the open pages no longer fit the cache. */
  private static final int MOST_PARTITIONS = 4096;

  /**
   * The memory that a thread's table needs for a partition of the usual size. After the pairing,
   * the collisions use the tables' memory.
   */
  private static final int USUAL_TABLE = 3 << 20;

  private final Workspace work;
  private final ChunkReader reader;
  private final int threads;
  private final VerdictRule rule;
  private final boolean tallies;
  private final KeyHash hash;
  private final int tableBytes;
  private final PagePool pool;
  private final int partitions;

  public SieveMethod(Workspace work) {
    this.work = work;
    this.reader = work.reader();
    this.threads = work.budget().threads();
    this.rule = new VerdictRule(work.job().selection());
    this.tallies = Need.tallies(Need.of(work.job()));
    this.hash = work.hashes().get();
    this.tableBytes =
        Math.min(
            work.budget().share(0.3).perThread(),
            Math.max(USUAL_TABLE * (tallies ? 2 : 1), work.budget().share(0.05).perThread()));
    this.pool = work.pool(1 - (double) tableBytes * threads / work.budget().bytes());
    this.partitions =
        Integer.highestOneBit(
            Budget.clamp(
                Math.max(2 * work.expectedBytes() / PARTITION_BYTES, 8L * threads),
                2,
                Math.min(MOST_PARTITIONS, pool.mostAddresses())));
  }

  /**
   * Whether the sieve can do a job. It cannot give a history the sorted keys that it needs, it
   * keeps one survivor for each key, and its entries have room for only a few sums.
   */
  public static boolean serves(Set<Need> needs) {
    return Collections.disjoint(needs, EnumSet.of(Need.HISTORY, Need.LIMIT, Need.MANY_SUMS));
  }

  /** The phases of a job with these needs. */
  public static List<String> phases(Set<Need> needs) {
    return Need.tallies(needs)
        ? List.of(ChunkReader.READING, PAIRING, ChunkReader.COMPARING, ChunkReader.WRITING)
        : List.of(ChunkReader.READING, PAIRING, ChunkReader.WRITING);
  }

  @Override
  public Optional<ChunkIndex> run(ChunkIndex chunks, Delivery delivery) throws IOException {
    boolean isFirst = chunks.size() == 0;
    try (Closer closer = new Closer()) {
      Shuffle entries = closer.add(new Shuffle(pool));
      Shuffle probes = closer.add(new Shuffle(pool));
      VerdictShuffle verdicts =
          closer.add(new VerdictShuffle(pool, work.expectedChunks(), threads, rule.verdict(1, 0)));
      BoundsShuffle bounds = closer.add(new BoundsShuffle(pool, work.expectedChunks(), threads));
      reader.read(
          chunks, () -> new Hasher(entries, probes, verdicts.new Sender()).then(bounds.sender()));

      ChunkShuffle links = closer.add(new ChunkShuffle(pool, chunks.size(), threads));
      pair(entries, probes, links, verdicts, chunks);
      probes.close();

      Collisions collisions = new Collisions(work, (long) tableBytes * threads / 2, hash);
      boolean sendsLines = isFirst && reader.readsOnlyLinesUnderRules();
      SecondRead second =
          closer.add(new SecondRead(work, pool, chunks, bounds, links, collisions, sendsLines));
      if (!tallies) {
        entries.close();
        return second.deliver(verdicts, delivery);
      }
      BoundsShuffle boundsAgain = closer.add(new BoundsShuffle(pool, chunks.size(), threads));
      second.compare(boundsAgain);
      if (!collisions.hasRoom()) {
        return Optional.of(chunks);
      }
      BitSet doubtful = chunksWith(collisions.hashes(), entries);
      IOUtils.close(entries, bounds, links, second);
      recountAndWrite(
          chunks,
          doubtful,
          collisions,
          () -> boundsAgain.receiver().then(verdicts.receiver()),
          delivery);
      return Optional.empty();
    }
  }

  private void pair(
      Shuffle entries,
      Shuffle probes,
      ChunkShuffle links,
      VerdictShuffle verdicts,
      ChunkIndex chunks)
      throws IOException {
    int entryBytes =
        ((work.job().selection().keep().looksAtRecords() ? 2 : 1)
                + Decimals.WORDS * reader.keys().sums())
            * Long.BYTES;
    int[] order = entries.largestFirst();
    long total = Arrays.stream(order).mapToLong(entries::bytes).sum();

    AtomicLong done = new AtomicLong();
    Workers.share(
        threads,
        order.length,
        claims -> {
          ChunkShuffle.Port port = links.new Port();
          VerdictShuffle.Sender sender = verdicts.new Sender();
          Pairer pairer =
              new Pairer(
                  pool,
                  tableBytes,
                  chunks,
                  port,
                  tallies ? new GroupTallies(chunks, work.job(), sender) : null);
          claims.forEach(
              i -> {
                int partition = order[i];
                long bytes = entries.bytes(partition);
                // With tallies, the entries are kept to show where colliding keys are.
                pairer.pair(
                    buffer ->
                        tallies ? entries.peek(partition, buffer) : entries.take(partition, buffer),
                    buffer -> probes.take(partition, buffer),
                    bytes / entryBytes);
                work.job().listener().progress(PAIRING, done.addAndGet(bytes), total);
              });
          port.finish();
          sender.finish();
        });
  }

  /**
   * The verdicts on keys that share a fingerprint are wrong, so the few chunks with such keys are
   * counted again before the output is written.
   */
  private void recountAndWrite(
      ChunkIndex chunks,
      BitSet doubtful,
      Collisions collisions,
      Supplier<ChunkVisitor> receivers,
      Delivery delivery)
      throws IOException {
    if (!doubtful.isEmpty()) {
      reader.replay(
          ChunkReader.COMPARING, chunks, doubtful::get, () -> true, () -> collisions::count);
    }
    ChunkVisitor mending =
        chunk -> {
          if (doubtful.get(chunk.number())) {
            collisions.judge(chunk);
          }
        };
    Supplier<ChunkVisitor> outputs = delivery.start();
    reader.replayInputs(chunks, () -> receivers.get().then(mending).then(outputs.get()));
  }

  /** The chunks that have a key with the fingerprint of one of these hashes. */
  private BitSet chunksWith(Set<Long> hashes, Shuffle entries) throws IOException {
    BitSet chunks = new BitSet();
    Slice words = new Slice();
    for (Map.Entry<Integer, List<Long>> partition :
        hashes.stream().collect(Collectors.groupingBy(this::partitionOf)).entrySet()) {
      long[] fingerprints =
          partition.getValue().stream()
              .mapToLong(FingerprintWriter::fingerprint)
              .sorted()
              .toArray();
      long marker = 0;
      for (ShuffleReader all = entries.take(partition.getKey(), new Bytes()); all.next(words); ) {
        while (!words.isEmpty()) {
          long word = words.takeLong();
          if (FingerprintWriter.isMarker(word)) {
            marker = word;
            continue;
          }
          words.from += FingerprintWriter.stateWords(marker) * Long.BYTES;
          if (Arrays.binarySearch(fingerprints, FingerprintWriter.fingerprint(word)) >= 0) {
            chunks.set(Chunk.numberOf(FingerprintWriter.position(marker, word)));
          }
        }
      }
    }
    return chunks;
  }

  private int partitionOf(long hashed) {
    return (int) hashed & (partitions - 1);
  }

  /** The first step, for one thread. A record with no key gets its verdict at once. */
  private final class Hasher implements ChunkVisitor {
    private final ChunkHashes hashes = new ChunkHashes(hash);
    private final Tally keyless = new Tally();
    private final FingerprintWriter entries;
    private final Shuffle probeShuffle;
    private final VerdictShuffle.Sender verdicts;
    private @Nullable FingerprintWriter probes;

    Hasher(Shuffle entries, Shuffle probes, VerdictShuffle.Sender verdicts) {
      this.entries = new FingerprintWriter(entries, partitions);
      this.probeShuffle = probes;
      this.verdicts = verdicts;
    }

    @Override
    public void visit(Chunk chunk) throws IOException {
      hashes.fill(chunk);
      if (tallies || chunk.source().isMain()) {
        finishProbes();
        entries.postAll(chunk, hashes, tallies);
      } else {
        probes = probes != null ? probes : new FingerprintWriter(probeShuffle, partitions);
        probes.postAll(chunk, hashes, false);
      }
      Slice key = new Slice();
      for (int record = 0;
          hashes.count() < chunk.count() && chunk.source().isMain() && record < chunk.count();
          record++) {
        if (!chunk.key(record, key)) {
          keyless.set(chunk.position(record), 1, Marks.NO_KEY).sums(chunk.sums(), record);
          verdicts.send(keyless, rule.verdict(keyless));
        }
      }
    }

    @Override
    public void finish() throws IOException {
      finishProbes();
      entries.finish();
      verdicts.finish();
    }

    private void finishProbes() throws IOException {
      if (probes != null) {
        probes.finish();
        probes = null;
      }
    }
  }
}
