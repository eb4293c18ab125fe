package org.urlonce.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Test inputs, and outputs in a form that can be compared. */
final class Folders {
  private Folders() {}

  /** Each file's content by its path, unpacked, with one byte in each character. */
  static Map<String, String> read(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        try (InputStream raw = Files.newInputStream(file);
            InputStream in =
                file.toString().endsWith(".gz") ? new java.util.zip.GZIPInputStream(raw) : raw) {
          files.put(folder.relativize(file).toString(), new String(in.readAllBytes(), ISO_8859_1));
        }
      }
    }
    return files;
  }

  static void write(Path file, String content) throws IOException {
    Files.createDirectories(file.getParent());
    try (OutputStream raw = Files.newOutputStream(file);
        OutputStream out = file.toString().endsWith(".gz") ? new GZIPOutputStream(raw) : raw) {
      out.write(content.getBytes(ISO_8859_1));
    }
  }

  /** Lines that a function makes of random URLs, many of which repeat. */
  static String lines(long seed, int count, UnaryOperator<String> line) {
    Random random = new Random(seed);
    List<String> ends = List.of("", "", "#top", "?utm_source=x", "/caf\u00e9", "/caf\u00e8");
    return random
        .ints(count, 0, count / 4)
        .mapToObj(
            n ->
                line.apply(
                    "https://h"
                        + n % 7
                        + ".ma\u00c3\u009fe.example/"
                        + n
                        + ends.get(random.nextInt(ends.size()))))
        .collect(Collectors.joining());
  }
}
