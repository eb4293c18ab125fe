package org.urlonce.bytes;

import java.util.zip.CRC32C;

/** CRC-32C, which processors compute at the speed of memory. */
public final class Checksum {
  private Checksum() {}

  public static int of(byte[] array, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(array, from, to - from);
    return (int) crc.getValue();
  }
}
