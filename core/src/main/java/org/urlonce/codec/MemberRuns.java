package org.urlonce.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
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
  private final Unpackers<Piece> pieces = new Unpackers<>(Piece::new, 1);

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

  private final class Piece implements Unpackers.Piece {
    final Bytes packed = new Bytes();
    final Bytes unpacked = new Bytes();
    final Slice members = new Slice();
    final Slice text = new Slice();

    /**
     * Reads the next piece. It ends at the last position that has the same four bytes as the start
     * of its first member. Returns false if there is no such position.
     */
    @Override
    public boolean cut() throws IOException {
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

    @Override
    public boolean isWorthAThread() {
      return true;
    }

    @Override
    public void unpack() {
      WholeMembers.unpack(members, text.set(unpacked.array(), 0, unpacked.array().length));
      text.set(text.array, 0, text.from);
    }
  }

  private final class Run extends BulkInputStream {
    private @Nullable Piece piece;

    /**
     * How many pieces may be under way at once. The number doubles with each right guess, so that a
     * wrong guess wastes little work.
     */
    private int atOnce = 1;

    private boolean hasEnded = GzipPiece.lacksLibrary;

    @Override
    public int read(byte[] into, int from, int count) throws IOException {
      while (!hasEnded && (piece == null || piece.text.isEmpty())) {
        Workers.checkInterrupt();
        unpackMore();
      }
      if (hasEnded) {
        return -1;
      }
      Slice text = requireNonNull(piece).text;
      count = Math.min(count, text.length());
      System.arraycopy(text.array, text.from, into, from, count);
      text.from += count;
      return count;
    }

    @Override
    public void close() {
      pieces.close();
    }

    private void unpackMore() throws IOException {
      if (piece != null && !piece.members.isEmpty()) {
        int left = piece.members.length();
        piece.unpack();
        hasEnded = piece.members.length() == left;
      } else {
        atOnce = piece == null ? 1 : Math.min(2 * atOnce, mostPieces());
        pieces.holdUpTo(atOnce);
        piece = pieces.next();
        hasEnded = piece == null;
      }
      if (hasEnded) {
        putBack();
      }
    }

    /**
     * Pushes the unused bytes back into the file. Only the current piece is known to start at a
     * real member, so the later pieces go back whole, even if they were unpacked.
     */
    private void putBack() throws IOException {
      pieces.takeBack(later -> file.unread(later.members.array, 0, later.members.to));
      if (piece != null) {
        file.unread(piece.members.array, piece.members.from, piece.members.length());
      }
    }
  }
}
