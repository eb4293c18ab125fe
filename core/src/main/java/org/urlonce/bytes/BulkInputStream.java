package org.urlonce.bytes;

import java.io.IOException;
import java.io.InputStream;

/** An input stream that needs only its bulk read written. */
public abstract class BulkInputStream extends InputStream {
  @Override
  public abstract int read(byte[] into, int from, int count) throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
  }
}
