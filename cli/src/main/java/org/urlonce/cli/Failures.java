package org.urlonce.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import picocli.CommandLine;

/** Turns whatever goes wrong into one line and an exit status. */
public final class Failures {
  private static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;
  private static final int CLOSED_PIPE = 141;

  private Failures() {}

  /** Carries the exit status of a child process, which has already printed its own messages. */
  static final class Relayed extends Exception {
    private static final long serialVersionUID = 1;

    private final int status;

    Relayed(int status) {
      this.status = status;
    }
  }

  /** Runs an action, and returns its exit status. */
  public static int run(Action action) {
    try {
      action.run();
      return 0;
    } catch (Relayed e) {
      return e.status;
    } catch (CommandLine.UnmatchedArgumentException e) {
      return report(WRONG_USAGE, Suggestions.explain(e));
    } catch (CommandLine.ParameterException e) {
      return report(WRONG_USAGE, e.getMessage() + "; see --help");
    } catch (UsageException e) {
      return report(WRONG_USAGE, e.getMessage());
    } catch (InterruptedException signalled) {
      return FAILED;
    } catch (IOException e) {
      return isClosedPipe(e)
          ? CLOSED_PIPE
          : report(
              FAILED,
              (e instanceof FileSystemException file
                      ? UrlOnceException.about(String.valueOf(file.getFile()), e)
                      : e)
                  .getMessage());
    } catch (OutOfMemoryError e) {
      return report(FAILED, "this machine has less memory than --memory asks for");
    } catch (Exception | LinkageError | InternalError e) {
      return report(
          FAILED,
          "internal error: " + e + " at " + Arrays.stream(e.getStackTrace()).limit(3).toList());
    }
  }

  /**
   * Goes by the message, since Java gives no error number. The launcher makes sure that the
   * system's messages are in English.
   */
  private static boolean isClosedPipe(IOException failure) {
    return String.valueOf(requireNonNullElse(failure.getCause(), failure).getMessage())
        .matches("Broken pipe|The pipe (has been ended|is being closed).*");
  }

  private static int report(int status, @Nullable String message) {
    // A run that a signal has interrupted may fail in any way, so its error is not shown.
    if (!Thread.currentThread().isInterrupted()) {
      Terminal.say(String.valueOf(message));
    }
    return status;
  }
}
