package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IORunnable;
import org.urlonce.settings.StoreHooks;

/** A history in memory, which also checks that keys come to it in order. */
final class MemoryHistory implements History, StoreHooks {
  final Set<String> committed = Collections.synchronizedSet(new HashSet<>());
  private final Set<String> pending = ConcurrentHashMap.newKeySet();
  private final UrlRules rules;
  Path directory;
  boolean remembers = true;
  IORunnable beforeCommit = () -> {};

  MemoryHistory(UrlRules rules, Collection<String> keys) {
    this.rules = rules;
    committed.addAll(keys);
  }

  @Override
  public UrlRules rules() {
    return rules;
  }

  @Override
  public Optional<Path> directory() {
    return Optional.ofNullable(directory);
  }

  @Override
  public Size memory() {
    return new Size(1);
  }

  @Override
  public void begin() {
    pending.clear();
  }

  @Override
  public Range openRange() {
    return new Range() {
      private String last;

      @Override
      public long firstSeen(byte[] bytes, int from, int to) {
        return committed.contains(new String(bytes, from, to - from, ISO_8859_1)) ? 1000 : -1;
      }

      @Override
      public boolean add(byte[] bytes, int from, int to) {
        String key = new String(bytes, from, to - from, ISO_8859_1);
        assertThat(last == null || last.compareTo(key) < 0).as("keys rise").isTrue();
        last = key;
        return !committed.contains(key) && pending.add(key);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public History notes() {
    return new MemoryHistory(rules, List.of());
  }

  @Override
  public boolean remembers() {
    return remembers;
  }

  @Override
  public void commit() throws IOException {
    beforeCommit.run();
    committed.addAll(pending);
    pending.clear();
  }
}
