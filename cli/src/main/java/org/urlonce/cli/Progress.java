package org.urlonce.cli;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;

/** Shows notices, and on a terminal a bar for each phase of a run that takes a while. */
final class Progress implements Listener, AutoCloseable {
  private static final long QUIET_NANOSECONDS = TimeUnit.MILLISECONDS.toNanos(400);
  private static final int WIDTH = 78;
  private static final String ERASE_LINE = "\r\033[K";

  private final boolean showsBar;
  private final Consumer<String> screen;
  private final long started = System.nanoTime();
  private @Nullable ProgressBar bar;

  Progress(boolean showsBar, Consumer<String> screen) {
    this.showsBar = showsBar;
    this.screen = screen;
  }

  @Override
  public void progress(String phase, long done, long total) {
    if (showsBar && System.nanoTime() - started > QUIET_NANOSECONDS) {
      show(phase, done, total);
    }
  }

  @Override
  public synchronized void notice(String message) {
    close();
    Terminal.say(message);
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
      screen.accept(ERASE_LINE);
    }
  }

  private synchronized void show(String phase, long done, long total) {
    if (bar == null || !bar.getTaskName().equals(phase)) {
      close();
      bar =
          new ProgressBarBuilder()
              .setTaskName(phase)
              .setInitialMax(total)
              .startsFrom(done, Duration.ZERO)
              .setUnit(" MB", 1_000_000)
              .showSpeed()
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .setConsumer(
                  new DelegatingProgressBarConsumer(
                      line -> screen.accept(ERASE_LINE + line), WIDTH))
              .build();
    }
    bar.stepTo(done);
  }
}
