package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Small inputs and ways to run them. Strings hold one byte in each character. */
final class Fixtures {
  private Fixtures() {}

  static Input text(String name, String content) {
    return Input.stream(name, new ByteArrayInputStream(content.getBytes(ISO_8859_1)));
  }

  static JobBuilder reading(String name, String content) {
    return Job.builder().input(text(name, content));
  }

  static String outputOf(JobBuilder job) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    UrlOnce.run(job.output(Output.stream("out", out)).build());
    return out.toString(ISO_8859_1);
  }

  /** What a job tells its user, beside its output. */
  static List<String> noticesOf(JobBuilder job) throws IOException {
    List<String> notices = new CopyOnWriteArrayList<>();
    outputOf(
        job.listener(
            new Listener() {
              @Override
              public void notice(String message) {
                notices.add(message);
              }
            }));
    return notices;
  }

  /** A text of {@code lines} lines, which cycle through {@code distinct} different URLs. */
  static String urls(int lines, int distinct) {
    return IntStream.range(0, lines)
        .mapToObj(line -> "https://example.com/" + line % distinct * 7919L % 100_003 + "\n")
        .collect(Collectors.joining());
  }

  static byte[] pack(Compression compression, byte[] content) throws IOException {
    if (compression == Compression.NONE) {
      return content;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(codec(compression), packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  static String read(Path file, Compression compression) throws IOException {
    try (InputStream raw = Files.newInputStream(file);
        InputStream in =
            compression == Compression.NONE
                ? raw
                : new CompressorStreamFactory(true)
                    .createCompressorInputStream(codec(compression), raw)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  static List<String> names(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static String codec(Compression compression) {
    return compression == Compression.GZIP ? "gz" : compression.toString();
  }

  /** A listener that adds the phases of each method that starts to a list. */
  static Listener notingPlans(List<List<String>> plans) {
    return new Listener() {
      @Override
      public void plan(List<String> phases) {
        plans.add(phases);
      }
    };
  }

  /**
   * How often a property test runs: as {@code -Druns} says, or else more often with {@code
   * -Dthorough}.
   */
  public static int runs(int quick, int thorough) {
    return Integer.getInteger("runs", Boolean.getBoolean("thorough") ? thorough : quick);
  }
}
