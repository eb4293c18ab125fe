package org.urlonce.codec;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import org.urlonce.bytes.Heap;

/** A stream into which any number of bytes can be put back. */
final class PutBackStream extends PushbackInputStream {
  PutBackStream(InputStream in) {
    super(in);
  }

  @Override
  public void unread(byte[] bytes, int from, int count) throws IOException {
    if (count > pos) {
      byte[] larger = Heap.bytes(buf.length + count);
      System.arraycopy(buf, 0, larger, count, buf.length);
      buf = larger;
      pos += count;
    }
    super.unread(bytes, from, count);
  }
}
