package org.urlonce.codec;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.work.Background;
import org.urlonce.work.Budget;
import org.urlonce.work.Workers;

/**
 * Unpacks a gzip file of many members on several threads. WARC files, crawl indexes and bgzip are
 * such files.
 *
 * <p>The file is cut into pieces at positions where a member seems to start. Such a guess is right
 * if the members before the cut end exactly there. A run of pieces ends at a wrong guess, a member
 * too long for a piece, damaged data or the file's last member. The run then pushes its unused
 * bytes back into the file, and a {@link GzipMember} reads the next member.
 */
final class MemberRuns {
  private static final int LARGEST_PIECE = 512 << 10;

  /**
   * A piece's output buffer is this many times its compressed size. A piece that unpacks to more is
   * unpacked in parts.
   */
  private static final int GROWTH = 8;

  private final PutBackStream file;
  private final int threads;
  private final int pieceBytes;
  private final Deque<Piece> spare = new ArrayDeque<>();

  /** Reads {@code file} within {@code memory} bytes. One thread means the calling thread alone. */
  MemberRuns(PutBackStream file, long memory, int threads) {
    this.file = file;
    this.threads = threads;
    this.pieceBytes = Budget.clamp(memory / (GROWTH + 2) / mostPieces(), 64, LARGEST_PIECE);
  }

  /** The text of the members that come next, which may be none. */
  InputStream next() {
    return new Run();
  }

  private int mostPieces() {
    return threads == 1 ? 1 : threads + 1;
  }

  private final class Piece {
    final Bytes packed = new Bytes();
    final Bytes unpacked = new Bytes();
    final Slice members = new Slice();
    final Slice text = new Slice();
    @Nullable Background thread;

    /**
     * Reads the next piece. It ends at the last position that has the same four bytes as the start
     * of its first member. Returns false if there is no such position.
     */
    boolean cut() throws IOException {
      packed.clear().ensure(pieceBytes);
      byte[] bytes = packed.array();
      int length = file.readNBytes(bytes, 0, pieceBytes);
      int end = length - Integer.BYTES;
      while (end > 0 && Words.getInt(bytes, end) != Words.getInt(bytes, 0)) {
        end--;
      }
      members.set(bytes, 0, Math.max(0, end));
      file.unread(bytes, members.to, length - members.to);
      unpacked.clear().ensure(GROWTH * members.length());
      return !members.isEmpty();
    }

    void unpack() {
      WholeMembers.unpack(members, text.set(unpacked.array(), 0, unpacked.array().length));
      text.set(text.array, 0, text.from);
    }

    void await() throws IOException {
      if (thread != null) {
        thread.await();
      }
      thread = null;
    }
  }

  private final class Run extends BulkInputStream {
    private final Deque<Piece> pieces = new ArrayDeque<>();

    /**
     * How many pieces may be under way at once. The number doubles with each right guess, so that a
     * wrong guess wastes little work.
     */
    private int ahead = 1;

    private boolean cuts = !GzipPiece.lacksLibrary;

    @Override
    public int read(byte[] into, int from, int count) throws IOException {
      while (fill()) {
        Workers.checkInterrupt();
        Piece piece = pieces.getFirst();
        piece.await();
        if (!piece.text.isEmpty()) {
          count = Math.min(count, piece.text.length());
          System.arraycopy(piece.text.array, piece.text.from, into, from, count);
          piece.text.from += count;
          return count;
        }
        int left = piece.members.length();
        if (left == 0) {
          spare.push(pieces.removeFirst());
          ahead = Math.min(2 * ahead, mostPieces());
          continue;
        }
        piece.unpack();
        if (piece.members.length() == left) {
          putBack();
        }
      }
      return -1;
    }

    /** A piece takes milliseconds, so its thread is waited for even after a cancellation. */
    @Override
    public void close() throws IOException {
      IOUtils.close(
          pieces.stream().<Closeable>map(piece -> piece::await).toArray(Closeable[]::new));
    }

    private boolean fill() throws IOException {
      while (cuts && pieces.size() < ahead) {
        Piece piece = spare.isEmpty() ? new Piece() : spare.pop();
        cuts = piece.cut();
        piece.text.clear();
        (cuts ? pieces : spare).add(piece);
        if (cuts && ahead > 1) {
          piece.thread = Background.start("unpacker", piece::unpack);
        }
      }
      return !pieces.isEmpty();
    }

    /**
     * Pushes the unused bytes back into the file. Only the first piece is known to start at a real
     * member, so the later pieces go back whole, even if they were unpacked.
     */
    private void putBack() throws IOException {
      cuts = false;
      while (!pieces.isEmpty()) {
        Piece piece = pieces.getLast();
        piece.await();
        int from = pieces.size() == 1 ? piece.members.from : 0;
        file.unread(piece.members.array, from, piece.members.to - from);
        spare.push(pieces.removeLast());
      }
    }
  }
}
