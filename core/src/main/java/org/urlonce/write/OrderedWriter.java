package org.urlonce.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.codec.Compressor;
import org.urlonce.publish.Folder;
import org.urlonce.read.Source;
import org.urlonce.work.Turnstile;

/**
 * Puts the batches of many threads in order. A batch is routed in its turn, compressed beside the
 * others, and written in its turn again.
 */
public final class OrderedWriter {
  private final Folder folder;
  private final Router router;

  private @Nullable String openName;
  private OutputStream open = OutputStream.nullOutputStream();
  private Compression openCompression = Compression.NONE;
  private boolean openIsEmpty;

  public OrderedWriter(Folder folder, Router router) {
    this.folder = folder;
    this.router = router;
  }

  /**
   * Starts on batches whose tickets count from 0, and returns a maker of each thread's writer.
   *
   * @param bufferBytes when a writer holds more, it waits for its turn and writes
   */
  Supplier<Writer> start(int bufferBytes) {
    Turnstile routing = new Turnstile();
    Turnstile writing = new Turnstile();
    return () -> new Writer(routing, writing, bufferBytes);
  }

  /** Writes a small output that is all known at once. */
  public void writeWhole(String text) throws IOException {
    Writer writer = start(0).get();
    writer.text().add(text.getBytes(UTF_8));
    writer.end();
    finish();
  }

  /** Ends the last file. */
  public void finish() throws IOException {
    Bytes packed = new Bytes();
    for (Router.Piece piece : router.finish()) {
      write(pack(piece, packed));
    }
    closeFile();
  }

  private static Router.Piece pack(Router.Piece piece, Bytes packed) throws IOException {
    if (piece.compression() == Compression.NONE) {
      return piece;
    }
    int start = packed.length();
    for (Slice text : List.of(new Slice().set(piece.header()), piece.records())) {
      if (!text.isEmpty()) {
        Compressor.pack(piece.compression(), text, packed);
      }
    }
    return new Router.Piece(
        piece.file(),
        piece.compression(),
        new Bytes(),
        new Slice().set(packed.array(), start, packed.length()));
  }

  private void write(Router.Piece piece) throws IOException {
    if (!piece.file().equals(openName)) {
      closeFile();
      open = folder.create(piece.file());
      openName = piece.file();
      openCompression = piece.compression();
      openIsEmpty = true;
    }
    write(new Slice().set(piece.header()));
    write(piece.records());
  }

  private void write(Slice bytes) throws IOException {
    if (!bytes.isEmpty()) {
      open.write(bytes.array, bytes.from, bytes.length());
      openIsEmpty = false;
    }
  }

  /** An archive of nothing still needs one member. */
  private void closeFile() throws IOException {
    if (openIsEmpty) {
      Bytes member = new Bytes();
      Compressor.pack(openCompression, new Slice(), member);
      write(new Slice().set(member));
    }
    open.close();
  }

  /** One thread's way in. Between {@link #begin} and {@link #end}, it adds records to the text. */
  final class Writer {
    private final Turnstile routing;
    private final Turnstile writing;
    private final int bufferBytes;
    private final Batch batch = new Batch(router.cutsBatches());
    private final Bytes packed = new Bytes();
    private long ticket;

    private Writer(Turnstile routing, Turnstile writing, int bufferBytes) {
      this.routing = routing;
      this.writing = writing;
      this.bufferBytes = bufferBytes;
    }

    void begin(long ticket, @Nullable Source source) {
      this.ticket = ticket;
      batch.source = source;
    }

    Bytes text() {
      return batch.text;
    }

    void endRecord() throws IOException {
      batch.endRecord();
      if (batch.bytes() > bufferBytes) {
        flush(false);
      }
    }

    void end() throws IOException {
      flush(true);
    }

    private void flush(boolean last) throws IOException {
      routing.enter(ticket);
      List<Router.Piece> routed = router.route(batch);
      if (last) {
        routing.leave();
      }
      List<Router.Piece> pieces = new ArrayList<>();
      for (Router.Piece piece : routed) {
        pieces.add(pack(piece, packed));
      }
      writing.enter(ticket);
      for (Router.Piece piece : pieces) {
        write(piece);
      }
      if (last) {
        writing.leave();
      }
      batch.clear(2 * bufferBytes);
      packed.clearAndShrink(2 * bufferBytes);
    }
  }
}
