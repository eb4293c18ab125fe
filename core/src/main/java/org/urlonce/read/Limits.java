package org.urlonce.read;

/**
 * The sizes that reading keeps to.
 *
 * @param chunkBytes the most in a chunk, unless it is one longer record
 * @param recordBytes the longest record
 * @param keyBytes the longest key
 * @param windowBytes the memory for decoding archives
 * @param threads the most archives to decode at once; with 1, none is decoded on the side
 */
public record Limits(int chunkBytes, int recordBytes, int keyBytes, long windowBytes, int threads) {
  /** The memory of a pipe's or archive's read-ahead. */
  public int ringBytes() {
    return 4 * chunkBytes;
  }
}
