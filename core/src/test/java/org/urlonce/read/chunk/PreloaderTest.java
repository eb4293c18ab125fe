package org.urlonce.read.chunk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.urlonce.Input;
import org.urlonce.disk.Disk;
import org.urlonce.read.source.DirectoryFilter;
import org.urlonce.read.source.FileSource;
import org.urlonce.read.source.LocalFinder;
import org.urlonce.read.source.Source;

@Timeout(30)
class PreloaderTest {
  private static final long STEP = Preloader.STEP_BYTES;
  private static final int STEPS = Preloader.STEPS_AHEAD + 3;

  @TempDir Path folder;

  private final BlockingQueue<Long> loaded = new LinkedBlockingQueue<>();
  private final Set<FileChannel> channels = new HashSet<>();

  @Test
  void aSlowFileIsLoadedStepByStepToItsEndEvenIfThatFails() throws Exception {
    FileSource file = slowFile();
    try (Preloader preloader = new Preloader()) {
      for (long step = 1; step <= STEPS; step++) {
        preloader.passing(file, step * STEP - 20, step * STEP - 10);
        preloader.passing(file, step * STEP - 10, step * STEP + 10);
        if (step + Preloader.STEPS_AHEAD < STEPS) {
          assertThat(loaded.take()).isEqualTo((step + Preloader.STEPS_AHEAD) * STEP);
        }
      }
    }
    assertThat(loaded).isEmpty();
    assertThat(channels).hasSize(1).noneMatch(FileChannel::isOpen);
  }

  private FileSource slowFile() throws IOException {
    Path path = folder.resolve("sparse");
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(STEPS * STEP);
    }
    Disk disk =
        new Disk() {
          @Override
          public void preload(FileChannel file, long position, int count) throws IOException {
            super.preload(file, position, count);
            channels.add(file);
            try {
              Thread.sleep(5);
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
            }
            loaded.add(position);
            throw new IOException("Input/output error");
          }
        };
    return (FileSource)
        new LocalFinder(disk)
            .find(Input.file(path), new DirectoryFilter(List.of()), Source.MAIN)
            .get(0);
  }
}
