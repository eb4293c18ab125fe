package org.urlonce.store;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.urlonce.UrlOnceException;
import org.urlonce.work.Workers;

/** A run that has the turn to change a store, while a server is the store's writer. */
final class Guest {
  private static final int LONGEST_PAUSE_MILLISECONDS = 50;
  private static final long RESTART_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Storage storage;
  private final StoreLock lock;
  private final Inbox inbox;

  Guest(Storage storage, StoreLock lock) {
    this.storage = storage;
    this.lock = lock;
    this.inbox = new Inbox(storage.folder());
  }

  /** Has the server make the changes in a file. Returns by how many keys the store has grown. */
  long handOver(Path changes) throws IOException {
    try {
      // A guest that was killed may have left changes, which the server is still making.
      awaitEmptyInbox();
      inbox.put(changes);
      awaitEmptyInbox();
      return inbox.takeAnswer();
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      throw UrlOnceException.about(storage.directory(), e);
    }
  }

  /**
   * If the server has stopped, the guest makes the changes itself. But another user's guest must
   * not leave files that the server may be unable to read, so it waits a while for the next server.
   */
  private void awaitEmptyInbox() throws IOException {
    boolean mayWrite = storage.folder().belongsToGuest();
    long servedAt = System.nanoTime();
    for (int pause = 1; inbox.isFull(); pause = Math.min(pause + 1, LONGEST_PAUSE_MILLISECONDS)) {
      if (mayWrite && lock.tryWrite()) {
        standInForServer();
        continue;
      }
      StoreLock.checkCanBeTaken(storage.directory(), Holder.NONE);
      if (mayWrite || StoreLock.isServed(storage.directory())) {
        servedAt = System.nanoTime();
      } else if (System.nanoTime() - servedAt > RESTART_NANOS) {
        throw new IOException("its server has stopped; run this again");
      }
      Waiting.sleep(pause);
    }
  }

  /** It stops being the writer at the end, so that a server can start again. */
  private void standInForServer() throws IOException {
    Intake intake = new Intake(storage, () -> {}, storage::commit);
    try {
      storage.reopen();
      while (intake.step()) {
        Workers.checkInterrupt();
      }
    } finally {
      IOUtils.close(intake, storage::closeWritten, lock::endWriting);
    }
  }
}
