package org.urlonce.cli.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one run of a program took.
 *
 * @param seconds from its start to its exit
 * @param peakBytes its peak resident size, or 0 on systems that have no /proc to tell
 * @param status its exit status
 */
public record Measurement(double seconds, long peakBytes, int status) {
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");
  private static final int POLL_MILLISECONDS = 20;

  /** Runs a pipeline, and measures the process that has this index in it. */
  public static Measurement of(List<ProcessBuilder> pipeline, int index)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    List<Process> processes = ProcessBuilder.startPipeline(pipeline);
    try {
      Process measured = processes.get(index);
      long peak = 0;
      // The system keeps the peak, so only growth in the last few milliseconds can be missed.
      while (!measured.waitFor(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, peakSoFar(measured));
      }
      for (Process process : processes) {
        process.waitFor();
      }
      return new Measurement((System.nanoTime() - started) / 1e9, peak, measured.exitValue());
    } finally {
      processes.forEach(Process::destroy);
    }
  }

  private static long peakSoFar(Process process) {
    try {
      Matcher peak =
          PEAK.matcher(
              Files.readString(
                  Path.of("/proc", Long.toString(process.pid()), "status"), ISO_8859_1));
      return peak.find() ? 1024 * Long.parseLong(peak.group(1)) : 0;
    } catch (IOException goneOrNotLinux) {
      return 0;
    }
  }
}
