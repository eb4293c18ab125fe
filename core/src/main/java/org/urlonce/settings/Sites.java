package org.urlonce.settings;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.By;
import org.urlonce.Input;

/**
 * What a {@link JobSettings} does with a key before it looks for duplicates. With a compound key,
 * all of this is about the first part.
 *
 * @param excludeHosts lists of hosts whose records are dropped
 * @param onlyHosts lists of the hosts whose records pass; none for all
 * @param match patterns, one of which a key must hold; none for all keys
 * @param skip patterns that a key must not hold
 * @param by what the key is then narrowed to, or null
 */
public record Sites(
    List<Input> excludeHosts,
    List<Input> onlyHosts,
    List<String> match,
    List<String> skip,
    @Nullable By by)
    implements Serializable {
  static final Sites NONE = new Sites(List.of(), List.of(), List.of(), List.of(), null);

  public Sites {
    excludeHosts = List.copyOf(excludeHosts);
    onlyHosts = List.copyOf(onlyHosts);
    match = List.copyOf(match);
    skip = List.copyOf(skip);
  }

  /** Whether the host of a key is needed. */
  public boolean needsHosts() {
    return by != null || !excludeHosts.isEmpty() || !onlyHosts.isEmpty();
  }

  /** What decides a job's records here, as values whose texts differ if the settings do. */
  List<Object> decisive() {
    return List.of(match, skip, String.valueOf(by), excludeHosts.size(), onlyHosts.size());
  }
}
