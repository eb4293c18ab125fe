package org.urlonce;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/**
 * What a machine gives one task of a {@link SplitJob}. It may be called from other threads than the
 * task's.
 */
public interface SplitWorker {
  /**
   * The task's share of the heap. It works in 30% of that, and a decoder may take as much as all of
   * it outside the heap.
   */
  Size memory();

  /** What a user must do to make that larger, for a message. */
  String memoryAdvice();

  Path tempDirectory();

  /** Whether the task should stop. */
  boolean isCancelled();

  /** Takes a report for {@link SplitJob#sum}. */
  void report(byte[] report);

  /** Starts a file of the output. Its name may hold slashes. */
  OutputStream create(String name) throws IOException;
}
