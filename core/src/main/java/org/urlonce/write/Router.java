package org.urlonce.write;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Output;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.read.source.Source;

/**
 * Says which file each part of the output goes to. It is asked about the buffers in their order.
 */
public abstract class Router {
  /** Bytes for a file: a header, which may be empty, and then records. */
  record Piece(String file, Compression compression, Bytes header, Slice records) {}

  /** The files, one for each shard, that take the records of some inputs. */
  record Destination(List<String> files, List<Source> inputs) {}

  Router() {}

  /**
   * Sends everything to one file. It asks {@code headers} with each buffer until it gets a header
   * that is not empty.
   */
  public static Router single(Compression compression, Supplier<Bytes> headers) {
    return new Router() {
      private boolean hasHeader;

      @Override
      List<Piece> route(OutputBuffer buffer) {
        Bytes header = hasHeader ? new Bytes() : headers.get();
        hasHeader |= header.length() > 0;
        return List.of(new Piece("", compression, header, new Slice().set(buffer.text)));
      }
    };
  }

  /** Each input has a file of its own, compressed as the input was. */
  public static Router perInput(Function<Source, String> names, Renderer renderer) {
    return new Router() {
      private @Nullable Source current;

      @Override
      List<Piece> route(OutputBuffer buffer) {
        Source source = buffer.source;
        if (source == null) {
          return List.of();
        }
        Bytes header = source.equals(current) ? new Bytes() : renderer.header(source.layout());
        current = source;
        return List.of(
            new Piece(
                names.apply(source), compressionOf(source), header, new Slice().set(buffer.text)));
      }

      @Override
      List<Destination> destinations(List<Source> inputs) {
        return inputs.stream()
            .map(input -> new Destination(List.of(names.apply(input)), List.of(input)))
            .toList();
      }
    };
  }

  /** Numbered parts, each filled before the next. */
  public static Router parts(Output.PartsOutput parts, Renderer renderer) {
    return new PartsRouter(parts, renderer);
  }

  /**
   * The output of an input is compressed like it, unless the input is converted to another format.
   */
  public static Compression compressionOf(Source input) {
    return input.isConverted() ? Compression.NONE : input.encoding().compression();
  }

  abstract List<Piece> route(OutputBuffer buffer) throws IOException;

  /** The files that the records of some inputs go to. */
  List<Destination> destinations(List<Source> inputs) {
    return List.of(new Destination(List.of(""), inputs));
  }

  /** How many files it keeps open. With one, each file is ended when the next begins. */
  int shards() {
    return 1;
  }

  /**
   * A function for one thread that gives the shard of a key, or for null the shard of a record that
   * has no key.
   */
  ToIntFunction<@Nullable Slice> newSharder() {
    return key -> 0;
  }

  /** What is left to write at the end, so that an output with no records exists too. */
  List<Piece> finish() throws IOException {
    return route(new OutputBuffer(false));
  }

  /** Whether it cuts buffers, and so must know where their records end. */
  boolean cutsBuffers() {
    return false;
  }
}
