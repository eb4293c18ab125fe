package org.urlonce.read.catalog;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Lines;
import org.urlonce.format.Lookahead;
import org.urlonce.read.Limits;
import org.urlonce.read.source.SheetSource;
import org.urlonce.read.unpack.LateChecks;
import org.urlonce.read.unpack.SourceReader;

/** The first bytes of a source, read to recognise it. */
final class HeadBuffer implements Lookahead {
  private static final int FIRST_READ = 4 << 10;

  private final SourceReader reader;
  private final Limits limits;
  private final Bytes bytes = new Bytes();
  private final LateChecks checks = new LateChecks();

  /** Waits for the first bytes, which tell how the source is encoded. */
  HeadBuffer(SourceReader reader, Limits limits) throws IOException {
    this.reader = reader;
    this.limits = limits;
    more();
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
  public boolean mayPause() {
    return reader.source().isPipe();
  }

  @Override
  public String sheet() {
    return reader.source() instanceof SheetSource sheet ? sheet.sheet() : "";
  }

  @Override
  public void expectText(long length) {
    reader.source().expectText(length);
  }

  @Override
  public long memory() {
    return limits.windowBytes();
  }

  @Override
  public boolean more() throws IOException {
    int before = bytes.length();
    if (before == bytes.array().length || before == 0) {
      bytes.resize(before + Math.max(FIRST_READ, before / 2));
    }
    while (bytes.length() == before && !reader.ended()) {
      reader.awaitMore(() -> {});
      reader.fill(bytes, bytes.array().length);
    }
    return bytes.length() > before;
  }

  /**
   * Fails if the buffer has grown past the room for a header and one row of the longest allowed
   * length.
   */
  @Override
  public void checkLength() throws BadRecordException {
    if (bytes.length() >= (long) limits.recordBytes() + Lines.LONGEST_END + limits.chunkBytes()
        && !reader.ended()) {
      throw limits.tooLong(0, "a quote is not closed, or the first lines are");
    }
  }

  @Override
  public void checkLater(Check check) {
    checks.add(check);
  }

  /**
   * Runs the checks that were put off. If a pipe has not yet given enough bytes for a check, its
   * reader runs the check later.
   */
  void beginChecks() throws IOException {
    checks.accept(new Slice().set(bytes), reader.isDrained());
    while (checks.areWaiting() && !reader.source().isPipe()) {
      int before = bytes.length();
      more();
      checks.accept(new Slice().set(bytes.array(), before, bytes.length()), reader.isDrained());
    }
    reader.showBytesTo(checks);
  }
}
