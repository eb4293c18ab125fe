package org.urlonce.decide;

import java.util.function.Supplier;
import org.urlonce.bytes.KeyHash;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.settings.JobSettings;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.TempSpace;
import org.urlonce.work.Budget;

/**
 * What a method works with.
 *
 * @param job the settings
 * @param reader gives the chunks
 * @param space for what does not fit the memory
 * @param budget its memory and threads
 * @param hashes gives a fresh hash each time
 * @param expectedBytes about how much text there is
 */
public record Workspace(
    JobSettings job,
    ChunkReader reader,
    TempSpace space,
    Budget budget,
    Supplier<KeyHash> hashes,
    long expectedBytes) {
  long expectedChunks() {
    return expectedBytes / reader.limits().chunkBytes() + 1;
  }

  /** A pool of pages in a part of the memory. */
  public PagePool pool(double share) {
    return new PagePool(space, budget.share(share));
  }

  /** A copy of this workspace with only a fraction of the memory. */
  public Workspace sharing(double fraction) {
    return new Workspace(job, reader, space, budget.share(fraction), hashes, expectedBytes);
  }
}
