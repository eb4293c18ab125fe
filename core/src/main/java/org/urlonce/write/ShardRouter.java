package org.urlonce.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Output;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Compressor;
import org.urlonce.format.KeyFinder;
import org.urlonce.read.Source;
import org.urlonce.settings.JobSettings;
import org.urlonce.url.Hosts;
import org.urlonce.work.Budget;

/** Gives each host's records to one of a fixed number of files, all of which stay open. */
public final class ShardRouter extends Router {
  /** Users rely on a host staying in its shard, so this never changes. */
  private static final KeyHash HASH = KeyHash.seeded(0);

  private static final int MOST_GATHERED = 128 << 10;

  /** The part of the memory in which small writes are gathered. */
  private static final int MEMORY_SHARE = 64;

  private final Output.ShardsOutput output;
  private final boolean isCompound;
  private final boolean keysAreHosts;
  private final int gatheredBytes;
  private final Renderer renderer;

  /** The name of each shard that has been begun. */
  private final Map<Integer, String> names = new HashMap<>();

  public ShardRouter(JobSettings job, Output.ShardsOutput output, Renderer renderer) {
    this.output = output;
    this.isCompound = job.parsing().isCompound();
    this.keysAreHosts = job.sites().by() != null;
    this.gatheredBytes = gatheredBytes(job, output);
    this.renderer = renderer;
  }

  /** The memory that the open files of a job take, whatever its threads. */
  public static long memory(JobSettings job) {
    if (!(job.writing().output() instanceof Output.ShardsOutput shards)) {
      return 0;
    }
    return shards.count()
        * (2L * gatheredBytes(job, shards) + Compressor.memoryBetweenWrites(shards.compression()));
  }

  @Override
  int shards() {
    return output.count();
  }

  /** A record with no host goes to the first shard. */
  @Override
  public ToIntFunction<@Nullable Slice> newSharder() {
    // A key that is a host already may be one word.
    Hosts hosts = new Hosts(keysAreHosts);
    Slice host = new Slice();
    return key ->
        key != null && hosts.find(KeyFinder.firstPart(key, isCompound, host), host)
            ? (int) (((HASH.of(host) >>> 32) * output.count()) >>> 32)
            : 0;
  }

  @Override
  int gatheredBytes() {
    return gatheredBytes;
  }

  @Override
  List<Piece> route(Batch batch) {
    return pieces(batch, false);
  }

  @Override
  List<Piece> finish() {
    return pieces(new Batch(shards(), false), true);
  }

  @Override
  List<Destination> destinations(List<Source> inputs) {
    return List.of(
        new Destination(IntStream.range(0, shards()).mapToObj(this::name).toList(), inputs));
  }

  private List<Piece> pieces(Batch batch, boolean all) {
    List<Piece> pieces = new ArrayList<>();
    for (int shard = 0; shard < shards(); shard++) {
      if (all || batch.texts[shard].length() > 0) {
        Bytes header = names.containsKey(shard) ? new Bytes() : renderer.header();
        pieces.add(
            new Piece(
                names.computeIfAbsent(shard, this::name),
                output.compression(),
                header,
                new Slice().set(batch.texts[shard])));
      }
    }
    return pieces;
  }

  public String name(int shard) {
    return String.format(Locale.ROOT, "shard-%05d", shard)
        + renderer.extension()
        + output.compression().extension();
  }

  private static int gatheredBytes(JobSettings job, Output.ShardsOutput output) {
    return Budget.clamp(
        job.resources().memory().bytes() / MEMORY_SHARE / output.count(), 1, MOST_GATHERED);
  }
}
