package org.urlonce.write;

import java.io.IOException;
import java.util.function.Supplier;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.Verdict;
import org.urlonce.read.Chunk;
import org.urlonce.read.Limits;
import org.urlonce.read.Visitor;

/** Writes the kept records, or the duplicates, in input order. */
public final class InputOrder implements Delivery {
  private final OrderedWriter outlet;
  private final Renderer renderer;
  private final boolean duplicates;
  private final int bufferBytes;

  private InputOrder(OrderedWriter outlet, Renderer renderer, boolean duplicates, Limits limits) {
    this.outlet = outlet;
    this.renderer = renderer;
    this.duplicates = duplicates;
    this.bufferBytes = 2 * limits.chunkBytes();
  }

  public static Delivery kept(OrderedWriter outlet, Renderer renderer, Limits limits) {
    return new InputOrder(outlet, renderer, false, limits);
  }

  public static Delivery duplicates(OrderedWriter outlet, Renderer renderer, Limits limits) {
    return new InputOrder(outlet, renderer.verbatim(), true, limits);
  }

  @Override
  public Supplier<Visitor> start() {
    Supplier<OrderedWriter.Writer> writers = outlet.start(bufferBytes);
    return () -> {
      OrderedWriter.Writer writer = writers.get();
      return chunk -> {
        writer.begin(chunk.ticket(), chunk.source());
        if (chunk.source().isMain()) {
          write(chunk, writer);
        }
        writer.end();
      };
    };
  }

  private void write(Chunk chunk, OrderedWriter.Writer writer) throws IOException {
    long[] verdicts = chunk.verdicts();
    Slice scratch = new Slice();
    for (int record = 0; record < chunk.count(); record++) {
      long verdict = verdicts[record];
      boolean wanted = duplicates ? verdict == Verdict.DUPLICATE : Verdict.isKept(verdict);
      if (wanted && renderer.add(chunk, record, verdict, scratch, writer.text())) {
        writer.endRecord();
      }
    }
  }
}
