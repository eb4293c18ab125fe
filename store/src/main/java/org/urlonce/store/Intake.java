package org.urlonce.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;

/** Makes the changes that a guest has left in the {@link Inbox}, a part at a time. */
final class Intake implements Closeable {
  private final Storage storage;
  private final Inbox inbox;
  private final IORunnable beforeGuest;
  private final Writer writer;
  private @Nullable ChangeFile file;
  private long growth;

  /** Commits changes in rising order of their keys, and returns by how much the store has grown. */
  interface Writer {
    long commit(List<Change> changes) throws IOException;
  }

  /** {@code beforeGuest} commits what the writer itself has changed, so that a guest sees it. */
  Intake(Storage storage, IORunnable beforeGuest, Writer writer) {
    this.beforeGuest = beforeGuest;
    this.storage = storage;
    this.inbox = new Inbox(storage.folder());
    this.writer = writer;
  }

  /**
   * Makes the next part of the changes, and says whether there may be more. The guest is told of
   * any failure, and a failure to write the store is thrown too.
   */
  synchronized boolean step() throws IOException {
    if (file == null && !inbox.isFull()) {
      return false;
    }
    boolean isNewGuest = file == null;
    List<Change> changes;
    try {
      changes = read();
    } catch (IOException e) {
      refuse(e);
      return false;
    }
    try {
      if (isNewGuest) {
        beforeGuest.run();
      }
      // Even a commit of no changes is needed, since it stores a new age.
      growth += writer.commit(changes);
    } catch (IOException | RuntimeException | Error e) {
      refuse(e);
      throw e;
    }
    if (changes.isEmpty()) {
      close();
      inbox.answer(growth);
    }
    return !changes.isEmpty();
  }

  /** Tells the guest why its changes are not made. */
  private void refuse(Throwable cause) throws IOException {
    close();
    try {
      Throwable explained =
          cause instanceof IOException e ? UrlOnceException.about(Inbox.CHANGES, e) : cause;
      inbox.refuse(String.valueOf(explained.getMessage()));
    } catch (IOException full) {
      // A guest that finds no answer reports a failure too.
    }
  }

  /** Stops, and leaves any changes in the inbox for the guest or for the next server. */
  @Override
  public synchronized void close() throws IOException {
    ChangeFile open = file;
    file = null;
    IOUtils.close(open);
  }

  private List<Change> read() throws IOException {
    if (file == null) {
      file = inbox.open();
      growth = 0;
      Optional.ofNullable(file.readHeader()).ifPresent(storage::setAge);
    }
    return file.readPart();
  }
}
