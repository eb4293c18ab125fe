package org.urlonce.cli.compare;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;

/**
 * Every method's results on one file.
 *
 * @param file the file's name
 * @param bytes its size
 * @param memory the limit of each run
 * @param rows one for each method
 */
public record Comparison(String file, long bytes, Size memory, List<Row> rows) {
  /**
   * One method's results.
   *
   * @param name the method as it was asked for
   * @param finishedBy the method that it ended with
   * @param run its time and memory
   * @param tempBytes written to temporary files
   * @param passes all bytes read, from the input and from temporary files, over the input's size
   * @param kept the records kept
   */
  public record Row(
      String name, String finishedBy, Measurement run, long tempBytes, double passes, long kept) {}

  /** Runs the command on a file once for each method, and discards the outputs. */
  public static Comparison measure(
      List<String> command, Path file, Size memory, Consumer<String> starting)
      throws IOException, InterruptedException {
    // So that the first method is not the only one to wait for the disk.
    try (InputStream warming = Files.newInputStream(file)) {
      warming.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw UrlOnceException.about(file, e);
    }
    List<Row> rows = new ArrayList<>();
    for (Map.Entry<String, String> method : methods(memory).entrySet()) {
      starting.accept(method.getKey());
      List<String> whole = new ArrayList<>(command);
      Collections.addAll(
          whole, ("--stats /dev/stderr --method " + method.getValue() + " --").split(" ", -1));
      whole.add(file.toString());
      rows.add(run(method.getKey(), whole, Files.size(file)));
    }
    return new Comparison(String.valueOf(file.getFileName()), Files.size(file), memory, rows);
  }

  /** The records that the first method, which is exact, kept and this one did not. */
  private long lost(Row row) {
    return rows.get(0).kept() - row.kept();
  }

  public String toTable() {
    StringBuilder table =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "%-26s %8s %9s %9s %7s %10s\n",
                "method",
                "seconds",
                "peak MiB",
                "temp MB",
                "passes",
                "URLs lost"));
    for (Row row : rows) {
      table.append(
          String.format(
              Locale.ROOT,
              "%-26s %8.2f %9d %9.0f %7.2f %10d\n",
              label(row),
              row.run().seconds(),
              row.run().peakBytes() >> 20,
              row.tempBytes() / 1e6,
              row.passes(),
              lost(row)));
    }
    return table.toString();
  }

  public String toJson() {
    StringJoiner json = new StringJoiner(",\n", "[\n", "\n]\n");
    for (Row row : rows) {
      json.add(
          String.format(
              Locale.ROOT,
              "  {\"method\": \"%s\", \"finished_by\": \"%s\", \"seconds\": %.3f, \"peak_bytes\": %d, \"temp_bytes\": %d, \"passes\": %.2f, \"kept\": %d, \"lost\": %d}",
              row.name(),
              row.finishedBy(),
              row.run().seconds(),
              row.run().peakBytes(),
              row.tempBytes(),
              row.passes(),
              row.kept(),
              lost(row)));
    }
    return json.toString();
  }

  public String toChart() {
    String title =
        String.format(
            Locale.ROOT,
            "%s (%,.1f MB) with --memory %s; shorter is better",
            file,
            bytes / 1e6,
            memory);
    return new BarChart<>(title, rows, Comparison::label, row -> lost(row) > 0)
        .panel("Seconds", "%,.1f", row -> row.run().seconds())
        .panel("Peak memory, MiB", "%,.0f", row -> (double) (row.run().peakBytes() >> 20))
        .panel("Temporary MB", "%,.0f", row -> row.tempBytes() / 1e6)
        .panel("Passes", "%,.1f", Row::passes)
        .panel("URLs lost", "%,.0f", row -> (double) lost(row))
        .toSvg();
  }

  private static String label(Row row) {
    return row.name().startsWith(row.finishedBy())
        ? row.name()
        : row.name() + " (" + row.finishedBy() + ")";
  }

  /** One bitmap has the most bits that surely fit, up to 32, and the other twice the memory. */
  private static Map<String, String> methods(Size memory) {
    int bitsOfMemory = 66 - Long.numberOfLeadingZeros(memory.bytes());
    int fitting = bitsOfMemory > 32 ? 32 : bitsOfMemory - 3;
    Map<String, String> methods = new LinkedHashMap<>();
    for (String method : List.of("auto", "sieve", "partition", "sort")) {
      methods.put(method, method);
    }
    methods.put("sort, two-way", "sort --fan-in 2");
    methods.put("bitmap, " + fitting + " bits", "bitmap --bitmap-bits " + fitting);
    methods.put(
        "bitmap, ranged, " + (bitsOfMemory + 1) + " bits",
        "bitmap --bitmap-bits " + (bitsOfMemory + 1));
    return methods;
  }

  private static Row run(String name, List<String> command, long bytes)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile("urlonce-compare", ".log");
    try {
      ProcessBuilder process =
          new ProcessBuilder(command)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
      Measurement run = Measurement.of(List.of(process), 0);
      String said = Files.readString(log);
      if (run.status() != 0) {
        throw new UrlOnceException(
            said.strip().replaceFirst("^urlonce: ", "") + " (with the method " + name + ")");
      }
      double passes = Double.parseDouble(stat(said, "read_bytes")) / Math.max(1, bytes);
      return new Row(
          name,
          stat(said, "method"),
          run,
          Long.parseLong(stat(said, "temp_bytes")),
          passes,
          Long.parseLong(stat(said, "kept")));
    } finally {
      Files.delete(log);
    }
  }

  /** One value of what {@code --stats} wrote. */
  public static String stat(String stats, String name) {
    return Pattern.compile("\"" + name + "\": \"?(\\w+)")
        .matcher(stats)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
