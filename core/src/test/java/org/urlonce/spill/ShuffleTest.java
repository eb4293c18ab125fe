package org.urlonce.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.Disk;
import org.urlonce.work.Budget;

class ShuffleTest {
  private static final int POOL_BYTES = 1 << 20;
  private static final byte[] MESSAGE = new byte[40];

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void expendableMessagesMakeRoomWithNoTemporaryFile(boolean expendable) throws IOException {
    try (TempSpace space = new TempSpace(new Disk(), directory, 0, 0)) {
      PagePool pool = new PagePool(space, new Budget(POOL_BYTES, 1));
      Shuffle first = new Shuffle(pool, expendable);
      Shuffle second = new Shuffle(pool);
      long posted = fillHalfOfThePool(first);
      fillHalfOfThePool(second);
      assertThat(space.bytesWritten() == 0).isEqualTo(expendable);
      assertThat(bytesRead(first)).isEqualTo(expendable ? 0 : posted);
      assertThat(bytesRead(second)).isEqualTo(posted);
    }
  }

  private static long fillHalfOfThePool(Shuffle shuffle) throws IOException {
    ShuffleWriter writer = shuffle.writer();
    long bytes = 0;
    for (; bytes < POOL_BYTES / 2; bytes += MESSAGE.length) {
      writer.post(0, MESSAGE, 0, MESSAGE.length);
    }
    writer.finish();
    return bytes;
  }

  private static long bytesRead(Shuffle shuffle) throws IOException {
    AtomicLong bytes = new AtomicLong();
    shuffle.take(0, new Bytes()).forEach(messages -> bytes.addAndGet(messages.length()));
    return bytes.get();
  }
}
