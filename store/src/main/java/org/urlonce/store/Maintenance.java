package org.urlonce.store;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlNormalizer;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** The changes that go through many keys. Single keys can be added while one of them runs. */
final class Maintenance {
  private static final int SORT_BYTES = 12 << 20;

  /** Above any time that an import accepts. */
  private static final long END_OF_TIME = 1L << 60;

  private final Storage storage;
  private final Pending pending;

  /** Gives a visitor keys in rising order. */
  private interface Source {
    void forEach(Scan.Visitor visitor) throws IOException;
  }

  Maintenance(Storage storage, Pending pending) {
    this.storage = storage;
    this.pending = pending;
  }

  /**
   * Removes the keys with certain stamps, and returns their number. They are written as lines
   * first, and are removed only once the stream has been flushed.
   */
  long remove(Predicate<Stamp> isUnwanted, @Nullable OutputStream out) throws IOException {
    pending.commit();
    try (Transaction transaction = storage.begin();
        Scan scan = new Scan(storage)) {
      OutputStream lines = out == null ? null : KeyLines.buffered(out);
      try (Transaction.Range range = transaction.openRange()) {
        scan.forEach(
            (key, stamp) -> {
              if (isUnwanted.test(stamp)) {
                range.add(new Change(Change.Kind.REMOVE_UNCHANGED, key, stamp), stamp);
                if (lines != null) {
                  KeyLines.write(key, null, lines);
                }
              }
            });
      }
      scan.checkCount();
      if (lines != null) {
        lines.flush();
      }
      return pending.commitOthers(key -> true, () -> tryCommit(transaction))
          ? -transaction.growth()
          : removeInParts(scan, isUnwanted);
    }
  }

  /** Adds all keys of another store, and returns how many were new. */
  long merge(Storage other, boolean mendsCount) throws IOException {
    try (Scan theirs = new Scan(other)) {
      return merge(
          visitor -> {
            theirs.forEach(visitor);
            if (!mendsCount) {
              theirs.checkCount();
            }
            theirs
                .miscount()
                .ifPresent(
                    fault ->
                        storage
                            .listener()
                            .notice(
                                other.directory() + ": " + fault + "; the new store counts right"));
          });
    }
  }

  /**
   * Adds the keys of an export, and returns how many were new. It reads them all before it waits
   * for the store, since the program that writes them may have the store until it has ended.
   */
  long merge(KeyLines lines) throws IOException {
    storage.checkWritable();
    UrlRules rules = storage.settings().rules();
    UrlNormalizer normalizer = new UrlNormalizer(rules);
    boolean laterWins = storage.age().isSet();
    try (ExternalSort sorted = new ExternalSort(storage.folder().forTemporaryFiles(), SORT_BYTES)) {
      lines.forEach(
          (key, stamp) ->
              sorted.add(
                  rules.normalize() ? withRules(key, normalizer) : key,
                  Slice.of(stamp.bytes()),
                  laterWins ? END_OF_TIME - stamp.time() : stamp.time()));
      return merge(
          visitor -> {
            storage.checkRules(rules);
            sorted.drain((key, stamp) -> visitor.visit(key, new Stamp(stamp.toArray())));
          });
    }
  }

  private long merge(Source source) throws IOException {
    storage.lock();
    // A new store is made only by the merge's own commit, so a merge that fails leaves none.
    if (pending.bytes() > 0) {
      pending.commit();
    }
    return pending.commitOthers(
        key -> true,
        () -> {
          try (Transaction transaction = storage.begin()) {
            try (Cursor own = new Cursor(storage);
                Transaction.Range range = transaction.openRange()) {
              source.forEach(
                  (key, stamp) ->
                      range.add(new Change(Change.Kind.MERGE, key, stamp), own.find(key)));
            }
            transaction.commit();
            return transaction.growth();
          }
        });
  }

  private static boolean tryCommit(Transaction transaction) throws IOException {
    boolean isOvertaken = transaction.isOvertaken();
    if (!isOvertaken) {
      transaction.commit();
    }
    return !isOvertaken;
  }

  /** Other threads have committed meanwhile, so each key is looked up again, as a server does. */
  private long removeInParts(Scan scan, Predicate<Stamp> isUnwanted) throws IOException {
    List<Change> part = new ArrayList<>();
    AtomicLong memory = new AtomicLong();
    AtomicLong removed = new AtomicLong();
    scan.forEach(
        (key, stamp) -> {
          if (isUnwanted.test(stamp)) {
            Change change =
                new Change(Change.Kind.REMOVE_UNCHANGED, Slice.of(key.toArray()), stamp);
            part.add(change);
            if (memory.addAndGet(ChangeFile.memoryOf(change)) >= ChangeFile.PART_BYTES) {
              removed.addAndGet(-pending.commitOthers(part));
              part.clear();
              memory.set(0);
            }
          }
        });
    return removed.get() - pending.commitOthers(part);
  }

  /**
   * The rules apply to the URL that a key starts with, and a tab ends that URL as in a plain list.
   * A key that they would leave as it is if the tab were a part of the URL stays too.
   */
  private static Slice withRules(Slice key, UrlNormalizer normalizer) {
    Slice whole = Slice.of(normalizer.key(key.toArray()));
    int tab = key.find('\t');
    if (tab == key.to || whole.sameBytes(key)) {
      return whole;
    }
    byte[] url = normalizer.key(Arrays.copyOfRange(key.array, key.from, tab));
    return new Slice().set(new Bytes().add(url).add(key.array, tab, key.to));
  }
}
