package org.urlonce.bytes;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.urlonce.work.Background;

class KeyTableTest {
  private static final int KEYS = 200_000;

  @Test
  void aReaderFindsOnlyTheRightEntriesWhileTheTableGrows() throws IOException {
    KeyTable table = new KeyTable(1, 4 << 20);
    KeyHash hash = KeyHash.seeded(1);
    AtomicInteger added = new AtomicInteger();
    long[] names = new long[KEYS];
    Background adding =
        Background.start(
            "adder",
            () -> {
              for (int number = 0; number < KEYS; added.set(++number)) {
                assertThat(table.find(hash.of(key(number)), key(number))).isFalse();
                table.add(hash.of(key(number)), key(number));
                names[number] = table.entry();
                table.publish();
              }
            });
    TableReader reader = new TableReader(table);
    Map<Integer, Long> found = new HashMap<>();
    long[] entries = new long[KeyTable.GROUP];
    for (int known = 0; known < KEYS; ) {
      known = added.get();
      int first = Math.max(0, known - KeyTable.GROUP / 2);
      Slice[] keys =
          IntStream.range(first, first + KeyTable.GROUP)
              .mapToObj(KeyTableTest::key)
              .toArray(Slice[]::new);
      reader.find(new Sought(List.of(keys), hash), 0, keys.length, entries);
      for (int i = 0; i < keys.length; i++) {
        if (entries[i] != 0) {
          found.put(first + i, entries[i]);
        }
      }
    }
    adding.await();
    assertThat(found)
        .hasSizeGreaterThanOrEqualTo(KeyTable.GROUP / 2)
        .allSatisfy((number, entry) -> assertThat(entry).isEqualTo(names[number]));
  }

  @Test
  void aReaderMissesAKeyUntilItIsPublished() {
    KeyTable table = new KeyTable(0, 1 << 20);
    KeyHash hash = KeyHash.seeded(1);
    Sought sought = new Sought(List.of(key(1), key(2)), hash);
    long[] names = new long[2];
    for (int i = 0; i < names.length; i++) {
      table.publish();
      table.find(sought.hashes()[i], sought.keys.get(i));
      table.add(sought.hashes()[i], sought.keys.get(i));
      names[i] = table.entry();
    }
    long[] entries = new long[2];
    new TableReader(table).find(sought, 0, 2, entries);
    assertThat(entries).containsExactly(names[0], 0);

    table.publish();
    new TableReader(table).find(sought, 0, 2, entries);
    assertThat(entries).containsExactly(names);
  }

  @Test
  void roomIsNeededForTheOldSlotsBesideTheNew() {
    KeyTable table = new KeyTable(0, 1 << 20);
    assertThat(table.hasRoomFor(768, 1536 * Long.BYTES)).isTrue();
    assertThat(table.hasRoomFor(769, 1536 * Long.BYTES)).isFalse();
    assertThat(table.hasRoomFor(1L << 30, Long.MAX_VALUE)).isFalse();
  }

  private record Sought(List<Slice> keys, KeyHash hash) implements TableReader.Keys {
    @Override
    public long[] hashes() {
      return keys.stream().mapToLong(hash::of).toArray();
    }

    @Override
    public byte[] array(int index) {
      return keys.get(index).array;
    }

    @Override
    public int start(int index) {
      return keys.get(index).from;
    }

    @Override
    public int length(int index) {
      return keys.get(index).length();
    }
  }

  private static Slice key(int number) {
    return Slice.of(("k".repeat(number % 50) + number).getBytes(US_ASCII));
  }
}
