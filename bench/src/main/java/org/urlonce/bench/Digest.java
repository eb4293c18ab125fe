package org.urlonce.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The number of lines in an output and the sum of their hashes, which their order does not change.
 */
record Digest(long lines, long sum) {
  /** Of a file, or of the parts in a directory. It shares no code with what it checks. */
  static Digest of(Path output) throws IOException {
    List<Path> files;
    try (Stream<Path> paths = Files.walk(output)) {
      files =
          paths
              .filter(
                  path ->
                      Files.isRegularFile(path)
                          && (path.equals(output)
                              || String.valueOf(path.getFileName()).startsWith("part-")))
              .toList();
    }
    long lines = 0;
    long sum = 0;
    long hash = 0;
    byte[] buffer = new byte[1 << 16];
    for (Path file : files) {
      try (InputStream in = Files.newInputStream(file)) {
        for (int count; (count = in.read(buffer)) >= 0; ) {
          for (int at = 0; at < count; at++) {
            hash = hash * 257 + buffer[at];
            if (buffer[at] == '\n') {
              lines++;
              sum += (hash ^ hash >>> 29) * 0x9E3779B97F4A7C15L;
              hash = 0;
            }
          }
        }
      }
    }
    return new Digest(lines, sum);
  }
}
