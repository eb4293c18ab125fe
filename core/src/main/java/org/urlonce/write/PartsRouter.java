package org.urlonce.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** Cuts the output into numbered parts of whole records, each with the header. */
public final class PartsRouter extends Router {
  /** With a sixth digit, the order of the names would no longer be that of the parts. */
  private static final int MOST_PARTS = 100_000;

  private final Output.PartsOutput output;

  private final Renderer renderer;
  private int parts;
  private String file = "";
  private long room;

  PartsRouter(Output.PartsOutput output, Renderer renderer) {
    this.output = output;
    this.renderer = renderer;
  }

  /** The name of a part, less its extensions. */
  public static String stem(int number) throws UrlOnceException {
    if (number >= MOST_PARTS) {
      throw new UrlOnceException(
          "there would be over " + MOST_PARTS + " parts; choose a larger --part-size");
    }
    return String.format(Locale.ROOT, "part-%05d", number);
  }

  @Override
  List<Piece> route(OutputBuffer buffer) throws IOException {
    List<Piece> pieces = new ArrayList<>();
    for (int from = 0, to; from < buffer.text.length(); from = to) {
      Bytes header = buffer.endBefore(from + room) > from ? new Bytes() : startPart();
      to = buffer.endBefore(from + room);
      if (to <= from) {
        throw new UrlOnceException(
            output.directory()
                + ": a record does not fit in a part of "
                + output.size()
                + "; choose a larger --part-size");
      }
      pieces.add(
          new Piece(
              file, output.compression(), header, new Slice().set(buffer.text.array(), from, to)));
      room -= to - from;
    }
    return pieces;
  }

  @Override
  List<Piece> finish() throws IOException {
    if (parts > 0) {
      return List.of();
    }
    Bytes header = startPart();
    return List.of(new Piece(file, output.compression(), header, new Slice()));
  }

  @Override
  boolean cutsBuffers() {
    return true;
  }

  private Bytes startPart() throws IOException {
    Bytes header = renderer.header();
    file = stem(parts++) + renderer.extension() + output.compression().extension();
    room = output.size().bytes() - header.length();
    return header;
  }
}
