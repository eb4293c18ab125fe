package org.urlonce.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/**
 * Sums the bytes that a Spark job shuffles, and leaves them where the track reads temporary bytes.
 */
public final class ShuffleMeter extends SparkListener {
  private long bytes;

  /** Spark makes it, by its name. */
  public ShuffleMeter() {}

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    bytes += task.taskMetrics().shuffleWriteMetrics().bytesWritten();
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd end) {
    try {
      Files.writeString(Path.of("stats"), "{\"temp_bytes\": " + bytes + "}");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
