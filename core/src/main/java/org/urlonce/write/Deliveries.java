package org.urlonce.write;

import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.urlonce.decide.Delivery;
import org.urlonce.read.Chunk;
import org.urlonce.read.Visitor;

/** Several deliveries of the same chunks, one after another. */
public record Deliveries(List<Delivery> all) implements Delivery {
  @Override
  public Supplier<Visitor> start() {
    List<Supplier<Visitor>> started = all.stream().map(Delivery::start).toList();
    return () -> {
      List<Visitor> visitors = started.stream().map(Supplier::get).toList();
      return new Visitor() {
        @Override
        public void visit(Chunk chunk) throws IOException {
          for (Visitor visitor : visitors) {
            visitor.visit(chunk);
          }
        }

        @Override
        public void finish() throws IOException {
          for (Visitor visitor : visitors) {
            visitor.finish();
          }
        }
      };
    };
  }
}
