package org.urlonce;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;

/** A failure whose message is one line for the user: the file, the line if any, and the cause. */
public class UrlOnceException extends IOException {
  private static final long serialVersionUID = 1;

  public UrlOnceException(String message) {
    super(message);
  }

  public UrlOnceException(String message, Throwable cause) {
    super(message, cause);
  }

  /**
   * Explains a failure as one of the named file. A cancellation, or a failure that is explained
   * already, is returned as it is.
   */
  public static IOException about(Object file, IOException cause) {
    if (cause instanceof UrlOnceException || isCancellation(cause)) {
      return cause;
    }
    return new UrlOnceException(file + ": " + reason(cause), cause);
  }

  /** A timeout is an {@link InterruptedIOException} too. */
  private static boolean isCancellation(IOException cause) {
    return cause instanceof InterruptedIOException
        && (Thread.currentThread().isInterrupted() || "cancelled".equals(cause.getMessage()));
  }

  private static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (cause instanceof AccessDeniedException) {
      return "permission denied";
    } else if (cause instanceof FileSystemLoopException) {
      return "its links form a loop";
    }
    String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
    return requireNonNullElse(reason, cause.getClass().getSimpleName());
  }
}
