package org.urlonce.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/**
 * The transaction of a database's writer. A small one is held in memory and goes through RocksDB's
 * log. A large one is written as table files, which RocksDB ingests without copying. Either way all
 * of its changes are made, or none.
 */
final class LocalTransaction implements Transaction {
  /** What a change takes in memory, beside its key. */
  static final int OBJECT_BYTES = 48;

  private static final long MOST_HELD_BYTES = 4 << 20;
  private static final int SORT_BYTES = 2 << 20;

  private final Database database;
  private final TableFiles files;
  private final NewKeyFilter filter;
  private final Age age;
  private final long commitsBefore;

  private final AtomicLong heldBytes = new AtomicLong();
  private final List<List<Entry>> held = new ArrayList<>();

  /** The entries of long keys, whose names have another order. An empty value is a removal. */
  private final ExternalSort longKeys;

  private long growth;
  private @Nullable Entry mark;

  LocalTransaction(
      Database database, TableFiles files, NewKeyFilter filter, Age age, long commits) {
    this.database = database;
    this.files = files;
    this.filter = filter;
    this.age = age;
    this.commitsBefore = commits;
    this.longKeys = new ExternalSort(files.store(), SORT_BYTES);
  }

  @Override
  public Range openRange() {
    return new LocalRange();
  }

  @Override
  public synchronized long growth() {
    return growth;
  }

  @Override
  public synchronized void mark(byte[] name) {
    mark = new Entry(name, new byte[0]);
  }

  @Override
  public boolean isOvertaken() throws IOException {
    try (Keys keys = database.retain()) {
      return keys.commits() != commitsBefore;
    }
  }

  @Override
  public void prepare() throws IOException {
    database.prepare(this);
  }

  @Override
  public void commit() throws IOException {
    database.commit(this);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(longKeys, files);
  }

  synchronized boolean isEmpty() {
    return heldBytes.get() == 0 && mark == null;
  }

  boolean isSmall() {
    return heldBytes.get() <= MOST_HELD_BYTES;
  }

  boolean hasLongKeys() {
    return !longKeys.isEmpty();
  }

  /** Gives all entries of a small transaction. */
  synchronized void forEach(Entry counters, IOConsumer<Entry> visitor) throws IOException {
    for (List<Entry> range : held) {
      IOConsumer.forEach(range, visitor);
    }
    afterShortKeys(counters, visitor);
  }

  /** Writes what is still in memory, and returns the paths of all table files. */
  synchronized List<String> toFiles(Entry counters) throws IOException {
    for (List<Entry> range : held) {
      try (TableFiles.Writer writer = files.newWriter()) {
        IOConsumer.forEach(range, writer::add);
      }
    }
    try (TableFiles.Writer writer = files.newWriter()) {
      afterShortKeys(counters, writer::add);
    }
    return files.paths();
  }

  private void afterShortKeys(Entry counters, IOConsumer<Entry> visitor) throws IOException {
    longKeys.drain(
        (name, value) ->
            visitor.accept(new Entry(name.toArray(), value.isEmpty() ? null : value.toArray())));
    visitor.accept(counters);
    if (mark != null) {
      visitor.accept(mark);
    }
  }

  /** Counts one more change, and says whether the transaction is still small. */
  private boolean mayHold(Slice key) {
    return heldBytes.addAndGet(key.length() + OBJECT_BYTES) <= MOST_HELD_BYTES;
  }

  /** Whether a long key lies where the formats before 3 put it. It then stays there. */
  private boolean isNamedByItself(Slice key) throws IOException {
    try (Keys keys = database.retain()) {
      return keys.get(Entry.nameOf(key)) != null;
    }
  }

  private synchronized void endRange(List<Entry> stillHeld, long rangeGrowth) {
    held.add(stillHeld);
    growth += rangeGrowth;
  }

  private final class LocalRange implements Range {
    private final List<Entry> entries = new ArrayList<>();
    private TableFiles.@Nullable Writer writer;
    private long rangeGrowth;

    @Override
    public void add(Change change, @Nullable Stamp old) throws IOException {
      Stamp stamp = change.applyTo(old, age);
      if (Objects.equals(stamp, old)) {
        return;
      }
      rangeGrowth += Change.growth(old, stamp);
      Slice key = change.key();
      if (Entry.isLong(key) && (old == null || !isNamedByItself(key))) {
        addLong(key, Entry.ofLong(key, stamp));
      } else {
        addShort(key, stamp);
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(writer);
      endRange(entries, rangeGrowth);
    }

    private void addLong(Slice key, Entry entry) throws IOException {
      heldBytes.addAndGet(key.length() + OBJECT_BYTES);
      longKeys.add(
          Slice.of(entry.name()), Slice.of(requireNonNullElse(entry.value(), new byte[0])), 0);
    }

    private void addShort(Slice key, @Nullable Stamp stamp) throws IOException {
      filter.add(key);
      if (writer == null && mayHold(key)) {
        entries.add(Entry.of(key, stamp));
        return;
      } else if (writer == null) {
        writer = files.newWriter();
        IOConsumer.forEach(entries, writer::add);
        entries.clear();
      }
      writer.add(key, stamp);
    }
  }
}
