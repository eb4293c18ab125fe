package org.urlonce.store;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Checksum;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/**
 * The changes that a guest hands to a server. The server commits one part at a time.
 *
 * <pre>
 * file   = MAGIC, the store's new age in milliseconds or -1 (8 bytes), parts
 * part   = its length and its CRC-32C (4 bytes each), changes in rising order of their keys
 * change = its kind (1 byte), its stamp, how many bytes its key shares with the key before,
 *          and the rest of the key. The stamp and the rest each have their length in front.
 * </pre>
 */
final class ChangeFile implements Closeable {
  /** A server has little memory, and copies a key several times. */
  static final int LONGEST_KEY = 1 << 20;

  /** A part ends once its changes would take this much memory. It then takes some milliseconds. */
  static final int PART_BYTES = 256 << 10;

  /** "urlonce" and the version of this layout. */
  private static final long MAGIC = 0x75726c6f6e636501L;

  /** A kind is written as its place in this list. */
  private static final List<Change.Kind> KINDS =
      List.of(Change.Kind.SET, Change.Kind.MERGE, Change.Kind.REMOVE, Change.Kind.REMOVE_UNCHANGED);

  private static final long SAME_AGE = -1;

  private final DataInputStream in;

  /** Builds the parts of one range. */
  static final class Part {
    private final Bytes content = new Bytes();
    private final Bytes last = new Bytes();
    private final Slice rest = new Slice();
    private long memory;

    void add(Change change) {
      Slice key = change.key();
      int shared =
          Math.max(0, Arrays.mismatch(last.array(), 0, last.length(), key.array, key.from, key.to));
      content
          .add(KINDS.indexOf(change.kind()))
          .addSized(Slice.of(change.stamp().bytes()))
          .addVarLong(shared)
          .addSized(rest.set(key.array, key.from + shared, key.to));
      last.clear().add(key);
      memory += memoryOf(change);
    }

    boolean isFull() {
      return memory >= PART_BYTES;
    }

    /** Returns the part as it is in the file, or nothing if it is empty, and starts the next. */
    byte[] take() {
      int length = content.length();
      byte[] part =
          ByteBuffer.wrap(Heap.bytes(2 * Integer.BYTES + length))
              .putInt(length)
              .putInt(Checksum.of(content.array(), 0, length))
              .put(content.array(), 0, length)
              .array();
      content.clear();
      last.clear();
      memory = 0;
      return length == 0 ? new byte[0] : part;
    }
  }

  ChangeFile(InputStream in) {
    this.in = new DataInputStream(new BufferedInputStream(in));
  }

  static byte[] header(@Nullable Age age) {
    return ByteBuffer.allocate(2 * Long.BYTES)
        .putLong(MAGIC)
        .putLong(age == null ? SAME_AGE : age.millis())
        .array();
  }

  static int memoryOf(Change change) {
    return change.key().length()
        + change.stamp().bytes().length
        + 2 * LocalTransaction.OBJECT_BYTES;
  }

  /** Returns the store's new age, or null if it stays. */
  @Nullable Age readHeader() throws IOException {
    check(in.readLong() == MAGIC);
    long millis = in.readLong();
    check(millis >= SAME_AGE);
    return millis == SAME_AGE ? null : new Age(millis);
  }

  /** Returns the next part's changes, or none at the end. */
  List<Change> readPart() throws IOException {
    if (in.available() == 0) {
      return List.of();
    }
    int length = in.readInt();
    int checksum = in.readInt();
    check(length > 0 && length <= 2 * PART_BYTES + LONGEST_KEY);
    byte[] content = Heap.bytes(length);
    in.readFully(content);
    check(checksum == Checksum.of(content, 0, length));
    try {
      return changesIn(Slice.of(content));
    } catch (IndexOutOfBoundsException | IllegalArgumentException | NegativeArraySizeException e) {
      throw notUnderstood();
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private static List<Change> changesIn(Slice content) throws IOException {
    List<Change> changes = new ArrayList<>();
    Slice piece = new Slice();
    byte[] last = {};
    for (long memory = 0; !content.isEmpty(); ) {
      Change.Kind kind = KINDS.get(content.takeVarInt());
      Stamp stamp = new Stamp(content.takeSized(piece).toArray());
      int shared = content.takeVarInt();
      content.takeSized(piece);
      check(memory < PART_BYTES && shared <= last.length && piece.to <= content.to);
      check(stamp.bytes().length >= Long.BYTES && stamp.bytes().length <= Stamp.LONGEST);
      byte[] key = Arrays.copyOf(last, shared + piece.length());
      System.arraycopy(piece.array, piece.from, key, shared, piece.length());
      check(changes.isEmpty() || Arrays.compareUnsigned(last, key) < 0);
      Change change = new Change(kind, Slice.of(key), stamp);
      changes.add(change);
      memory += memoryOf(change);
      last = key;
    }
    return changes;
  }

  private static void check(boolean isSound) throws IOException {
    if (!isSound) {
      throw notUnderstood();
    }
  }

  private static IOException notUnderstood() {
    return new IOException("the changes are damaged, or come from another version of urlonce");
  }
}
