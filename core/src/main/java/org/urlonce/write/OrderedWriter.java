package org.urlonce.write;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.publish.Folder;
import org.urlonce.read.Limits;
import org.urlonce.read.source.Source;
import org.urlonce.work.Turnstile;
import org.urlonce.work.Workers;

/**
 * Puts the buffers of many threads in order. A buffer is routed to its files in its turn. After
 * that it waits only for earlier buffers of the same file, so several files are written at once.
 */
public final class OrderedWriter implements Closeable {
  private final Folder folder;
  private final Router router;
  private final int threads;
  private final Set<OutputFile> open = ConcurrentHashMap.newKeySet();
  private final DirectWrites direct;

  /** The files that later buffers may go on with, by their names. */
  private final Map<String, OutputFile> current = new LinkedHashMap<>();

  /** One write to a file, with its ticket in that file's order. A null text ends the file. */
  private record Write(OutputFile file, long ticket, @Nullable Slice text) {}

  /** Writes files in a folder, each compressed by up to this many threads. */
  public OrderedWriter(Folder folder, Router router, int threads, Limits limits) {
    this(folder, router, threads, new DirectWrites(limits));
  }

  private OrderedWriter(Folder folder, Router router, int threads, DirectWrites direct) {
    this.folder = folder;
    this.router = router;
    this.threads = threads;
    this.direct = direct;
  }

  /** A writer of other files in the same folder, which shares the buffers of this one. */
  public OrderedWriter beside(Router other, int itsThreads) {
    return new OrderedWriter(folder, other, itsThreads, direct);
  }

  /**
   * Starts on buffers whose tickets count from 0, and returns a maker of each thread's writer.
   *
   * @param bufferBytes when a writer holds more, it waits for its turn and writes
   */
  Supplier<Writer> start(int bufferBytes) {
    Turnstile routing = new Turnstile();
    return () -> new Writer(routing, bufferBytes);
  }

  /** Ends the last file. */
  public void finish() throws IOException {
    List<Write> writes = new ArrayList<>();
    assign(router.finish(), writes);
    endCurrent(writes);
    // The last pieces of many shards are worth all threads.
    List<List<Write>> byFile =
        List.copyOf(
            writes.stream()
                .collect(
                    Collectors.groupingBy(Write::file, LinkedHashMap::new, Collectors.toList()))
                .values());
    if (threads > 1 && byFile.size() > 2) {
      Workers.share(
          threads,
          byFile.size(),
          claims -> {
            Bytes room = new Bytes();
            claims.forEach(file -> perform(byFile.get(file), room));
          });
    } else {
      for (List<Write> own : byFile) {
        perform(own, new Bytes());
      }
    }
  }

  /** Closes the files that a failure left open. */
  @Override
  public void close() throws IOException {
    IOUtils.close(open.toArray(new OutputFile[0]));
  }

  private void assign(List<Router.Piece> pieces, List<Write> writes) throws IOException {
    for (Router.Piece piece : pieces) {
      OutputFile file = current.get(piece.file());
      if (file == null) {
        if (current.size() == router.shards()) {
          endCurrent(writes);
        }
        // Shards are compressed side by side, and need no threads of their own.
        file =
            new OutputFile(
                folder, piece.file(), piece.compression(), router.shards() > 1 ? 0 : threads);
        current.put(piece.file(), file);
        open.add(file);
      }
      for (Slice text : List.of(new Slice().set(piece.header()), piece.records())) {
        if (!text.isEmpty()) {
          writes.add(new Write(file, file.nextTicket(), text));
        }
      }
    }
  }

  private void endCurrent(List<Write> writes) {
    current.values().forEach(file -> writes.add(new Write(file, file.nextTicket(), null)));
    current.clear();
  }

  private void perform(List<Write> writes, Bytes room) throws IOException {
    // A file that earlier buffers began is ended last, since that means waiting for them.
    if (writes.size() > 1 && writes.get(0).text() == null) {
      Collections.rotate(writes, -1);
    }
    for (Write write : writes) {
      if (write.text() != null) {
        write.file().write(write.ticket(), write.text(), room, direct);
      } else {
        write.file().finish(write.ticket());
        open.remove(write.file());
      }
    }
  }

  /**
   * One thread's writer. Between {@link #begin} and {@link #end}, the thread adds records to the
   * text.
   */
  final class Writer {
    private final Turnstile routing;
    private final int bufferBytes;
    private final OutputBuffer buffer = new OutputBuffer(router.cutsBuffers());
    private final ToIntFunction<@Nullable Slice> sharder = router.newSharder();
    private final Bytes room = new Bytes();
    private long ticket;

    private Writer(Turnstile routing, int bufferBytes) {
      this.routing = routing;
      this.bufferBytes = bufferBytes;
    }

    void begin(long ticket, @Nullable Source source) {
      this.ticket = ticket;
      buffer.source = source;
    }

    /**
     * Notes the shard of the next record from its key, which may be null. Returns the buffer to add
     * the record to.
     */
    Bytes text(@Nullable Slice key) {
      buffer.shard = sharder.applyAsInt(key);
      return buffer.text;
    }

    /** Whether a record's file depends on its key. */
    boolean needsKey() {
      return router.shards() > 1;
    }

    /** Whether {@link #endRecord} must be called after each record, and not only now and then. */
    boolean needsEveryEnd() {
      return router.cutsBuffers();
    }

    void endRecord() throws IOException {
      buffer.endRecord();
      if (buffer.bytes() > bufferBytes) {
        routing.await(ticket);
        write(route(new ArrayList<>()));
      }
    }

    void end() throws IOException {
      List<Write> writes = new ArrayList<>();
      routing.inTurn(ticket, () -> route(writes));
      write(writes);
    }

    private List<Write> route(List<Write> writes) throws IOException {
      if (buffer.source == null || buffer.source.isMain()) {
        assign(router.route(buffer), writes);
      }
      return writes;
    }

    private void write(List<Write> writes) throws IOException {
      perform(writes, room);
      buffer.clear(2 * bufferBytes);
      room.clearAndShrink(2 * bufferBytes);
    }
  }
}
