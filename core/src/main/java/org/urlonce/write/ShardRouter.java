package org.urlonce.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Compressor;
import org.urlonce.format.KeyFinder;
import org.urlonce.key.KeyPlan;
import org.urlonce.read.source.Source;
import org.urlonce.url.Hosts;
import org.urlonce.work.Budget;

/** Gives each host's records to one of a fixed number of files, all of which stay open. */
public final class ShardRouter extends Router {
  /** Users rely on a host staying in its shard, so this never changes. */
  private static final KeyHash HASH = KeyHash.seeded(0);

  private static final int MOST_GATHERED = 128 << 10;

  /** The part of the memory in which small writes are gathered. */
  private static final int MEMORY_SHARE = 16;

  private static final int PREFETCHED = 64;

  private final Output.ShardsOutput output;
  private final boolean isCompound;
  private final boolean keysAreHosts;
  private final int gatheredBytes;
  private final Renderer renderer;

  /** Each shard's records that are too few to be worth a write. */
  private final Bytes[] gathered;

  /** The name of each shard that has been begun. */
  private final Map<Integer, String> names = new HashMap<>();

  @SuppressWarnings("unused") // Written so that the loads that warm the cache are not dropped.
  private int touched;

  public ShardRouter(Output.ShardsOutput output, KeyPlan keys, Size memory, Renderer renderer) {
    this.output = output;
    this.isCompound = keys.isCompound();
    this.keysAreHosts = keys.by() != null;
    this.gatheredBytes = gatheredBytes(memory, output);
    this.renderer = renderer;
    this.gathered = Stream.generate(Bytes::new).limit(output.count()).toArray(Bytes[]::new);
  }

  /** The memory that the open files of a job take, whatever its threads. */
  public static long memory(Output output, Size memory) {
    if (!(output instanceof Output.ShardsOutput shards)) {
      return 0;
    }
    return shards.count()
        * (2L * gatheredBytes(memory, shards)
            + Compressor.memoryBetweenWrites(shards.compression()));
  }

  @Override
  int shards() {
    return output.count();
  }

  /** A record with no host goes to the first shard. */
  @Override
  public ToIntFunction<@Nullable Slice> newSharder() {
    // If the keys are hosts already, a single word also counts as a host.
    Hosts hosts = new Hosts(keysAreHosts);
    Slice host = new Slice();
    return key ->
        key != null && hosts.find(KeyFinder.firstPart(key, isCompound, host), host)
            ? (int) (((HASH.of(host) >>> 32) * output.count()) >>> 32)
            : 0;
  }

  @Override
  boolean cutsBuffers() {
    return true;
  }

  @Override
  List<Piece> route(OutputBuffer buffer) {
    List<Piece> pieces = new ArrayList<>();
    Slice record = new Slice();
    for (int index = 0; index < buffer.count(); index++) {
      if (index % PREFETCHED == 0) {
        prefetch(buffer, index, record);
      }
      int shard = buffer.record(index, record);
      if (gathered[shard].length() > 0
          && gathered[shard].length() + record.length() > gatheredBytes) {
        pieces.add(piece(shard, new Slice().set(gathered[shard])));
        gathered[shard] = buffer.exchange(gathered[shard]);
      }
      if (record.length() > gatheredBytes) {
        pieces.add(piece(shard, new Slice().set(record)));
        continue;
      }
      int needed = gathered[shard].length() + record.length();
      if (needed > gathered[shard].array().length) {
        gathered[shard].resize(Heap.stepTo(gatheredBytes, needed));
      }
      gathered[shard].add(record);
    }
    return pieces;
  }

  @Override
  List<Piece> finish() {
    return IntStream.range(0, shards())
        .mapToObj(shard -> piece(shard, new Slice().set(gathered[shard])))
        .toList();
  }

  @Override
  List<Destination> destinations(List<Source> inputs) {
    return List.of(
        new Destination(IntStream.range(0, shards()).mapToObj(this::name).toList(), inputs));
  }

  /**
   * Prefetches the ends of the shards' buffers. Thousands of buffers do not fit the cache, and in a
   * loop of their own the cache misses overlap.
   */
  private void prefetch(OutputBuffer buffer, int first, Slice record) {
    int sum = 0;
    for (int index = first; index < Math.min(buffer.count(), first + PREFETCHED); index++) {
      Bytes own = gathered[buffer.record(index, record)];
      int last = own.array().length - 1;
      sum +=
          own.array()[Math.min(last, own.length())]
              + own.array()[Math.min(last, own.length() + record.length())];
    }
    touched = sum;
  }

  private Piece piece(int shard, Slice records) {
    Bytes header = names.containsKey(shard) ? new Bytes() : renderer.header();
    return new Piece(
        names.computeIfAbsent(shard, this::name), output.compression(), header, records);
  }

  public String name(int shard) {
    return "shard-"
        + Integer.toString(100_000 + shard).substring(1)
        + renderer.extension()
        + output.compression().extension();
  }

  private static int gatheredBytes(Size memory, Output.ShardsOutput output) {
    return Budget.clamp(memory.bytes() / MEMORY_SHARE / output.count(), 1, MOST_GATHERED);
  }
}
