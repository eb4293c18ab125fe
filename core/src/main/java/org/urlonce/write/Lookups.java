package org.urlonce.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.bytes.Slice;
import org.urlonce.decide.Delivery;
import org.urlonce.decide.GroupSink;
import org.urlonce.decide.VerdictSink;
import org.urlonce.format.Rendering;
import org.urlonce.group.Tally;
import org.urlonce.read.Limits;
import org.urlonce.read.Marks;
import org.urlonce.read.chunk.Chunk;
import org.urlonce.read.chunk.ChunkVisitor;
import org.urlonce.settings.StoreHooks;

/**
 * Writes each record's URL, a tab, and the time when a history first saw its key, or a dash if it
 * never did. A record's verdict is that time plus one, or 0 for never. For one thread.
 */
public final class Lookups implements ChunkVisitor {
  private static final byte[] NEVER = {'-'};

  private final OrderedWriter.Writer writer;

  /** The formatted times, cached by verdict. All keys of one commit have the same time. */
  private final Map<Long, byte[]> texts = new HashMap<>();

  private Lookups(OrderedWriter.Writer writer) {
    this.writer = writer;
  }

  /** Writes chunks whose verdicts are times. */
  public static Delivery to(OrderedWriter output, Limits limits) {
    return () -> {
      Supplier<OrderedWriter.Writer> writers = output.start(limits.bufferBytes());
      return () -> new Lookups(writers.get());
    };
  }

  @Override
  public void visit(Chunk chunk) throws IOException {
    long[] verdicts = chunk.verdicts();
    Slice url = new Slice();
    writer.begin(chunk.ticket(), chunk.source());
    for (int record = 0; record < chunk.count(); record++) {
      Rendering.addKeyText(
              chunk.key(record, url) ? chunk.writtenKey(record, url) : url.clear(),
              writer.text(null))
          .add('\t')
          .add(
              verdicts[record] == 0
                  ? NEVER
                  : texts.computeIfAbsent(
                      verdicts[record], time -> StoreHooks.timeText(time - 1).getBytes(US_ASCII)))
          .add('\n');
      writer.endRecord();
    }
    writer.end();
    texts.clear();
  }

  /** Is given every occurrence of each key, in the order of the keys, and asks the history. */
  public static final class Asking implements GroupSink {
    private final History history;
    private final VerdictSink verdicts;
    private History.@Nullable Range range;
    private long time;

    public Asking(History history, VerdictSink verdicts) {
      this.history = history;
      this.verdicts = verdicts;
    }

    @Override
    public void accept(Slice key, Tally tally, Slice payload) throws IOException {
      if ((tally.marks & Marks.FURTHER) == 0) {
        range = range != null ? range : history.openRange();
        time =
            (tally.marks & Marks.NO_KEY) != 0 ? -1 : range.firstSeen(key.array, key.from, key.to);
      }
      verdicts.send(tally.position, time + 1);
    }

    @Override
    public void finish() {
      verdicts.finish();
    }

    @Override
    public void close() throws IOException {
      History.Range open = range;
      range = null;
      IOUtils.close(open);
    }
  }
}
