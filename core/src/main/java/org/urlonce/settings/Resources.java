package org.urlonce.settings;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.urlonce.Method;
import org.urlonce.Size;
import org.urlonce.UsageException;

/**
 * What a {@link JobSettings} may use, and how it goes about its work. None of this changes an exact
 * output.
 *
 * @param memory the most memory to use
 * @param wholeProcess whether {@code memory} bounds the whole process and not just the job's data
 * @param tempDirectory where temporary files go
 * @param threads the most threads to work with
 * @param method how equal keys are found
 * @param fanIn how many runs the sort method merges at once, or null to go by the memory
 * @param bitmapBits the bits of the bitmap method's hash, or null for 32
 */
public record Resources(
    Size memory,
    boolean wholeProcess,
    Path tempDirectory,
    int threads,
    Method method,
    @Nullable Integer fanIn,
    @Nullable Integer bitmapBits)
    implements Serializable {

  /** The least memory for a whole process. */
  public static final Size LEAST_PROCESS_MEMORY = Size.mebibytes(128);

  public Resources {
    Size least = wholeProcess ? LEAST_PROCESS_MEMORY : Size.kibibytes(16);
    if (memory.bytes() < least.bytes()) {
      throw new UsageException("--memory must be at least " + least);
    }
    if (threads < 1) {
      throw new UsageException("--threads must be at least 1");
    }
    if (fanIn != null && fanIn < 2) {
      throw new UsageException("--fan-in must be at least 2");
    }
    if (bitmapBits != null && method != Method.BITMAP) {
      throw new UsageException("--bitmap-bits needs --method bitmap");
    }
    if (bitmapBits != null && (bitmapBits < 1 || bitmapBits > 60)) {
      throw new UsageException("--bitmap-bits must be from 1 to 60");
    }
  }

  /** {@code $TMPDIR}, else {@code /var/tmp}, since {@code /tmp} is often memory, else Java's. */
  public static Path defaultTempDirectory() {
    String named = System.getenv("TMPDIR");
    if (named != null && !named.isEmpty()) {
      return Path.of(named);
    }
    Path onDisk = Path.of("/var/tmp");
    return Files.isWritable(onDisk) ? onDisk : Path.of(System.getProperty("java.io.tmpdir"));
  }
}
