package org.urlonce.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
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
 * <p>The file is cut into pieces, each where a member seems to start. Such a guess is right if the
 * members before it end just there. A run of pieces ends at a wrong guess, a long member, a fault
 * or the file's last member. It puts back what it has not used, and a {@link GzipMember} takes the
 * next member.
 */
final class MemberRuns {
  private static final int LARGEST_PIECE = 512 << 10;

  /** A piece has room for so many times its size. One that holds more is unpacked in parts. */
  private static final int GROWTH = 8;

  private final PutBackStream file;
  private final int threads;
  private final int pieceBytes;
  private final Deque<Piece> spare = new ArrayDeque<>();

  /** For a file, within some memory. With one thread, that is the caller's. */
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
    @Nullable Thread thread;

    /**
     * Reads up to the last place that starts as the first member does. Returns false if there is
     * none.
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

    void await() throws InterruptedIOException {
      try {
        if (thread != null) {
          thread.join();
        }
      } catch (InterruptedException e) {
        throw Workers.cancelled();
      }
      thread = null;
    }
  }

  private final class Run extends BulkInputStream {
    private final Deque<Piece> pieces = new ArrayDeque<>();

    /** It grows with each right guess, so that a wrong one wastes little. */
    private int ahead = 1;

    private boolean cuts = !GzipPiece.lacksLibrary;

    @Override
    public int read(byte[] into, int from, int count) throws IOException {
      while (fill()) {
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
      boolean interrupted = Thread.interrupted();
      for (Piece piece : pieces) {
        piece.await();
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }

    private boolean fill() throws IOException {
      while (cuts && pieces.size() < ahead) {
        Piece piece = spare.isEmpty() ? new Piece() : spare.pop();
        cuts = piece.cut();
        piece.text.clear();
        (cuts ? pieces : spare).add(piece);
        if (cuts && ahead > 1) {
          piece.thread = new Thread(piece::unpack, "urlonce-unpacker");
          piece.thread.start();
        }
      }
      return !pieces.isEmpty();
    }

    /** Only the first piece's members are known to be true ones. */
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
