package org.urlonce.read.unpack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.disk.Disk;
import org.urlonce.spill.TempSpace;

class DiskReadAheadTest {
  private final byte[] text = new byte[300_000];
  private final AtomicLong lastWait = new AtomicLong();
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 100_000, 1_000_000})
  void itGivesAllTextAndThenTheFailureHoweverFarItRanAhead(int mostBytes) throws IOException {
    new Random(1).nextBytes(text);
    ByteArrayOutputStream read = new ByteArrayOutputStream();
    try (TempSpace space = new TempSpace(new Disk(), folder, 1000, 0);
        DiskReadAhead stash =
            new DiskReadAhead(failingAtItsEnd(), space.newFile(), mostBytes, lastWait)) {
      lastWait.set(System.nanoTime() - TimeUnit.SECONDS.toNanos(1));
      stash.runAhead();
      assertThat(space.bytesWritten()).as("while the job does not wait").isZero();
      do {
        stash.noteWait();
      } while (stash.runAhead());
      assertThat(space.bytesWritten())
          .isBetween(Math.min(mostBytes, text.length) * 9L / 10, 2L * mostBytes);

      assertThatThrownBy(
              () -> {
                byte[] buffer = new byte[7000];
                while (true) {
                  read.write(buffer, 0, stash.read(buffer, 0, buffer.length));
                }
              })
          .hasMessage("cut short");
    }
    assertThat(read.toByteArray()).isEqualTo(text);
  }

  private PausingStream failingAtItsEnd() {
    InputStream in = new ByteArrayInputStream(text);
    return new PausingStream() {
      @Override
      public int read(byte[] into, int from, int count) throws IOException {
        if (in.available() == 0) {
          throw new IOException("cut short");
        }
        return in.read(into, from, count);
      }

      @Override
      public void close() {}
    };
  }
}
