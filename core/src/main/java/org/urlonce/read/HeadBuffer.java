package org.urlonce.read;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lines;
import org.urlonce.format.Lookahead;

/** The first bytes of a source, read for a {@link Recognizer}. */
final class HeadBuffer implements Lookahead {
  private static final int FIRST_READ = 4 << 10;

  private final SourceReader reader;
  private final Limits limits;
  private final Bytes bytes = new Bytes();

  /** Waits for the first bytes, which tell how the source is encoded. */
  HeadBuffer(SourceReader reader, Limits limits) throws IOException {
    this.reader = reader;
    this.limits = limits;
    fill(FIRST_READ);
  }

  @Override
  public Bytes bytes() {
    return bytes;
  }

  @Override
  public @Nullable RandomFile openFile() throws IOException {
    return reader.source().isPipe() || !reader.encoding().verbatim()
        ? null
        : reader.source().openRandom();
  }

  @Override
  public long memory() {
    return limits.windowBytes();
  }

  @Override
  public boolean isWhole() {
    return reader.ended();
  }

  @Override
  public void fill(int length) throws IOException {
    int before = bytes.length();
    if (before < length && !reader.ended()) {
      bytes.resize(length);
      while (bytes.length() == before && !reader.ended()) {
        reader.awaitMore(() -> {});
        reader.fill(bytes, length);
      }
    }
  }

  @Override
  public boolean more() throws IOException, BadRecordException {
    int before = bytes.length();
    // Room for a header and a row at the limit.
    long room = (long) limits.recordBytes() + Lines.LONGEST_END + limits.chunkBytes() - before;
    if (room <= 0 && !reader.ended()) {
      throw limits.tooLong(0, "a quote is not closed, or the first lines are");
    }
    fill(before + (int) Math.min(room, Math.max(FIRST_READ, before / 2)));
    return bytes.length() > before;
  }
}
