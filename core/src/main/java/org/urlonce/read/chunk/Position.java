package org.urlonce.read.chunk;

/**
 * Where a record is. A split is a part of the inputs that is read by itself, and positions rise in
 * input order although no split knows how long the others are. Inputs that are read as one are
 * split 0.
 *
 * <pre>
 * position = the split (19 bits), the chunk in it (23), the record's index in that (21)
 * </pre>
 */
public final class Position {
  private static final int CHUNK_BITS = 23;
  private static final int LOCAL_BITS = CHUNK_BITS + Chunk.INDEX_BITS;

  public static final int MOST_SPLITS = 1 << (Long.SIZE - 1 - LOCAL_BITS);

  /** A split has up to this many chunks. */
  public static final int MOST_CHUNKS = 1 << CHUNK_BITS;

  private Position() {}

  public static long firstOf(int split) {
    return (long) split << LOCAL_BITS;
  }

  public static int splitOf(long position) {
    return (int) (position >>> LOCAL_BITS);
  }

  /** The position within its split, as {@link Chunk#position} gives it. */
  public static long inSplit(long position) {
    return position & ((1L << LOCAL_BITS) - 1);
  }
}
