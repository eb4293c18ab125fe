package org.urlonce.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;

/**
 * Shows notices, and on a terminal a bar for each step of a run that takes a while. The bar ends
 * for good when output begins to flow into a pipe or a terminal, since that may reach the same
 * screen.
 */
final class Progress implements Listener, AutoCloseable {
  private static final long QUIET_NANOSECONDS = TimeUnit.MILLISECONDS.toNanos(400);
  private static final int WIDTH = 78;
  private static final String ERASE_LINE = "\r\033[K";

  private final Consumer<String> screen;
  private final long started = System.nanoTime();
  private volatile boolean showsBar;
  private List<String> phases = List.of();
  private int step;
  private @Nullable ProgressBar bar;

  /** The bar draws from a thread of its own, which may still be running after the bar is closed. */
  private final Object screenLock = new Object();

  private boolean mayDraw;

  Progress(boolean showsBar, Consumer<String> screen) {
    this.showsBar = showsBar;
    this.screen = screen;
  }

  @Override
  public synchronized void plan(List<String> phases) {
    this.phases = phases;
    step = 0;
  }

  @Override
  public void progress(String phase, long done, long total) {
    if (showsBar) {
      show(phase, done, total);
    }
  }

  @Override
  public synchronized void outputBegins() {
    showsBar = false;
    close();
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
      synchronized (screenLock) {
        mayDraw = false;
        screen.accept(ERASE_LINE);
      }
    }
  }

  private synchronized void show(String phase, long done, long total) {
    step += Math.max(0, phases.subList(step, phases.size()).indexOf(phase));
    if (!showsBar || System.nanoTime() - started < QUIET_NANOSECONDS) {
      return;
    }
    String name = phases.size() > 1 ? (step + 1) + "/" + phases.size() + " " + phase : phase;
    if (bar == null || !bar.getTaskName().equals(name) || (total >= 0 && total != bar.getMax())) {
      close();
      synchronized (screenLock) {
        mayDraw = true;
      }
      bar =
          new ProgressBarBuilder()
              .setTaskName(name)
              .setInitialMax(total)
              .startsFrom(done, Duration.ZERO)
              .setUnit(" MB", 1_000_000)
              .showSpeed()
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
              .build();
    }
    bar.stepTo(done);
  }

  private void draw(String line) {
    synchronized (screenLock) {
      if (mayDraw) {
        screen.accept(ERASE_LINE + line);
      }
    }
  }
}
