package org.urlonce.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * A crawl's requests, in Redis's protocol. Nine of ten add a known URL, and the tenth a new one
 * that sorts next to a known one. The known URLs are the lines of a file, in a ring.
 */
final class CrawlMix {
  private static final byte[] COMMAND = "*3\r\n$4\r\nSADD\r\n$4\r\nseen\r\n$".getBytes(US_ASCII);

  private final ByteBuffer known;
  private final byte[] url = new byte[LoadGenerator.LONGEST_REQUEST];
  private long count;

  CrawlMix(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      known = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()).load();
    }
  }

  void putNext(ByteBuffer request) {
    int length = 0;
    for (byte next; (next = known.get()) != '\n'; ) {
      url[length++] = next;
    }
    if (!known.hasRemaining()) {
      known.rewind();
    }
    byte[] ending = (++count % 10 == 0 ? "?new=" + count : "").getBytes(US_ASCII);
    request.put(COMMAND).put(Integer.toString(length + ending.length).getBytes(US_ASCII));
    request.put((byte) '\r').put((byte) '\n').put(url, 0, length).put(ending);
    request.put((byte) '\r').put((byte) '\n');
  }
}
