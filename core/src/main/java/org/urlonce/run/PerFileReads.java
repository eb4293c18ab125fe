package org.urlonce.run;

import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.GroupingMethod;
import org.urlonce.decide.KeyFeeder;
import org.urlonce.decide.VerdictSink;
import org.urlonce.group.KeySink;
import org.urlonce.publish.Folder;
import org.urlonce.read.chunk.ChunkReader;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.read.chunk.PerFileReaders;
import org.urlonce.read.chunk.Position;
import org.urlonce.read.source.Source;
import org.urlonce.run.output.Outputs;
import org.urlonce.spill.PagePool;
import org.urlonce.spill.Shuffle;
import org.urlonce.spill.ShuffleWriter;
import org.urlonce.write.Counts;
import org.urlonce.write.RecordWriter;

/**
 * Reads each input by itself, and makes its output by itself, so that no file waits for another.
 */
final class PerFileReads implements GroupingMethod.Reads {
  private final Setup setup;
  private final Outputs.Writers writers;
  private final Counts counts;
  private final PagePool pool;
  private final List<Source> inputs;
  private final PerFileReaders readers;
  private final Shuffle chunkIndex;
  private final Shuffle verdicts;

  PerFileReads(Setup setup, Outputs.Writers writers, Counts counts, PagePool pool) {
    this.setup = setup;
    this.writers = writers;
    this.counts = counts;
    this.pool = pool;
    this.inputs = setup.sources.inputs();
    this.readers =
        new PerFileReaders(
            setup.work.reader(),
            inputs,
            setup.work.budget().threads(),
            setup.work.job().listener());
    this.chunkIndex = new Shuffle(pool);
    this.verdicts = new Shuffle(pool);
  }

  @Override
  public void feed(Supplier<KeySink> sinks) throws IOException {
    setup.work.reader().streamLists(() -> new KeyFeeder(sinks.get(), 0));
    readers.read(() -> new Feeder(sinks));
    setup.checkKeys();
  }

  @Override
  public VerdictSink newSink() {
    return SplitPasses.bySplit(verdicts.writer());
  }

  /**
   * The dropped records of all inputs share one file, so if the job writes such a file, the inputs
   * take turns.
   */
  @Override
  public void write() throws IOException {
    if (writers.dropped().isEmpty()) {
      readers.replay(() -> this::write);
    } else {
      readers.replayInOrder(this::write);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(chunkIndex, verdicts);
  }

  private void write(int index, ChunkReader reader, int threads) throws IOException {
    Source input = inputs.get(index);
    try (SplitPasses split = new SplitPasses(input, pool, threads, reader.limits().chunkBytes())) {
      Bytes buffer = new Bytes();
      chunkIndex.take(index, buffer).forEach(split::takeIndex);
      verdicts.take(index, buffer).forEach(split::takeVerdicts);
      counts.addAll(split.counts());
      Folder folder = setup.outputs.folder();
      String name = setup.outputs.nameOf(input);
      if (folder.has(name) && writers.dropped().isEmpty()) {
        return;
      } else if (split.isIntact(writers.factory().renderer())) {
        split.copyTo(() -> folder.create(name));
        folder.finish(name);
        return;
      }

      try (RecordWriter own = setup.outputs.writerOfOne(writers, threads, reader.limits())) {
        split.replay(reader, writers.beside(own).start());
        own.finish(setup.work.budget());
      }
    }
  }

  /** Wraps a sink so that it is not finished at the end of one input's read. */
  @SuppressWarnings("UnnecessaryMethodReference")
  private static KeySink unfinished(KeySink sink) {
    return sink::accept;
  }

  /** A thread has one sink for all the inputs that it reads alone. */
  private final class Feeder implements PerFileReaders.Visitor {
    private final Supplier<KeySink> sinks;
    private final KeySink own;
    private final ShuffleWriter indexWriter = chunkIndex.writer();

    Feeder(Supplier<KeySink> sinks) {
      this.sinks = sinks;
      this.own = sinks.get();
    }

    @Override
    public void visit(int index, ChunkReader reader, int threads) throws IOException {
      long first = Position.firstOf(index);
      Supplier<ChunkVisitor> feeders =
          () ->
              new KeyFeeder(
                  threads == ChunkReader.OWN_THREAD ? unfinished(own) : sinks.get(), first);
      indexWriter.post(
          index, new Bytes(), new Slice().set(SplitPasses.readFirst(reader, pool.space, feeders)));
    }

    @Override
    public void finish() throws IOException {
      own.finish();
      indexWriter.finish();
    }
  }
}
