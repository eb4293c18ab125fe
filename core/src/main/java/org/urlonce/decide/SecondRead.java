package org.urlonce.decide;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.key.KeySteps;
import org.urlonce.read.chunk.ChunkIndex;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.chunk.CountedWriter;
import org.urlonce.spill.PagePool;
import org.urlonce.work.Turnstile;

/** The sieve's third step: reads the chunks again, with a {@link Comparer} on each thread. */
final class SecondRead implements Closeable {
  private final ChunkReader reader;
  private final ChunkIndex chunks;
  private final BoundsShuffle bounds;
  private final ChunkShuffle links;
  private final ChunkShuffle keys;
  private final Collisions collisions;
  private final VerdictRule rule;
  private final boolean sendsLines;
  private final Turnstile sent = new Turnstile();

  SecondRead(
      Workspace work,
      PagePool pool,
      ChunkIndex chunks,
      BoundsShuffle bounds,
      ChunkShuffle links,
      Collisions collisions,
      boolean sendsLines) {
    this.sendsLines = sendsLines;
    this.reader = work.reader();
    this.rule = new VerdictRule(work.job().selection());
    this.chunks = chunks;
    this.bounds = bounds;
    this.links = links;
    this.keys = new ChunkShuffle(pool, chunks.size(), work.budget().threads());
    this.collisions = collisions;
  }

  /**
   * Delivers the first occurrences.
   *
   * @param verdicts the verdicts on the records that have no key
   * @return what is left, if the collisions have outgrown their memory
   */
  Optional<ChunkIndex> deliver(VerdictShuffle verdicts, Delivery delivery) throws IOException {
    Supplier<ChunkVisitor> outputs = delivery.start();
    AtomicInteger delivered = new AtomicInteger();
    reader.replayLast(
        chunks,
        0,
        collisions::hasRoom,
        () ->
            bounds
                .receiver()
                .then(verdicts.receiver())
                .then(new Comparer(links, keys, sent, rule, newRules(), collisions::decide))
                .then(outputs.get())
                .then(chunk -> delivered.incrementAndGet()));
    return delivered.get() == chunks.size()
        ? Optional.empty()
        : Optional.of(chunks.replaceFirst(delivered.get(), this::carry));
  }

  /**
   * Finds the collisions and delivers nothing. It stops if they outgrow their memory. The records'
   * bounds are sent on to a third read.
   */
  void compare(BoundsShuffle boundsAgain) throws IOException {
    reader.replay(
        ChunkReader.COMPARING,
        chunks,
        number -> true,
        collisions::hasRoom,
        () ->
            bounds
                .receiver()
                .then(
                    new Comparer(
                        links,
                        keys,
                        sent,
                        rule,
                        newRules(),
                        (chunk, mismatches, received) -> collisions.note(chunk, mismatches)))
                .then(boundsAgain.sender()));
  }

  @Override
  public void close() throws IOException {
    keys.close();
  }

  /**
   * Hands the next method the keys that were delivered and may occur again, with their marks. Each
   * such key is either in transit along a link to a later record, or among the collisions because
   * one of its links did not match.
   */
  private void carry(ChunkIndex.Store store) throws IOException {
    CountedWriter earlier = CountedWriter.ofEarlierKeys(store, reader.limits());
    KeySteps rules = newRules();
    keys.drain(
        body -> {
          long marks = body.takeVarLong();
          if (rules != null) {
            rules.ofLine(body);
          }
          earlier.add(body, 0, 0, marks);
        });
    collisions.drain((key, tally, payload) -> earlier.add(key, 0, 0, tally.marks));
    earlier.flush();
  }

  private @Nullable KeySteps newRules() {
    return sendsLines ? reader.keys().forPassed() : null;
  }
}
