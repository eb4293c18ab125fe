package org.urlonce.survey;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.urlonce.bytes.Slice;

/**
 * What each rule, and ignoring each parameter, would do to some distinct URLs. Keys are told apart
 * by their hashes.
 */
final class SampleFigures {
  private final List<byte[]> urls;
  private final Rules rules;

  /** The hash of each URL's key, under each rule. */
  private final long[][] keys;

  /** The index of one URL for each key that is left after normalizing. */
  private final Map<Long, Integer> normal = new LinkedHashMap<>();

  /** How many keys a rule removes by merging, and two URLs that it merges, if there are any. */
  record Merges(long count, List<String> example) {}

  /**
   * What ignoring a parameter does: how many URLs that have it merge with each other, and how many
   * of the rest merge with a URL that lacks it.
   */
  record Param(long amongThemselves, long withBare) {}

  SampleFigures(List<byte[]> urls, Rules rules) {
    this.rules = rules;
    this.urls = urls;
    this.keys = new long[Rules.NAMES.size()][urls.size()];
    for (int url = 0; url < urls.size(); url++) {
      rules.start(Slice.of(urls.get(url)));
      for (int rule = 0; rule < keys.length; rule++) {
        keys[rule][url] =
            rule == 0 || rule == Rules.HOST || rules.mayChange(rule)
                ? Surveyor.HASH.of(rules.key(rule))
                : keys[0][url];
      }
      normal.putIfAbsent(keys[0][url], url);
    }
  }

  /** What a rule merges beyond what normalize does. For rule 0, what normalize itself merges. */
  Merges ofRule(int rule) {
    int[] before =
        rule == 0
            ? IntStream.range(0, urls.size()).toArray()
            : normal.values().stream().mapToInt(Integer::intValue).toArray();
    // Each slot holds a URL's index plus one.
    int[] firsts = new int[Integer.highestOneBit(4 * before.length + 1)];
    List<String> example = List.of();
    long merges = 0;
    for (int url : before) {
      int slot = (int) keys[rule][url] & (firsts.length - 1);
      while (firsts[slot] > 0 && keys[rule][firsts[slot] - 1] != keys[rule][url]) {
        slot = (slot + 1) & (firsts.length - 1);
      }
      if (firsts[slot] == 0) {
        firsts[slot] = url + 1;
      } else if (merges++ == 0) {
        example =
            List.of(
                new String(urls.get(firsts[slot] - 1), UTF_8), new String(urls.get(url), UTF_8));
      }
    }
    return new Merges(merges, example);
  }

  Map<String, Param> params() {
    Map<String, List<Long>> without = new HashMap<>();
    Params walker = new Params();
    for (int url : normal.values()) {
      rules.start(Slice.of(urls.get(url)));
      if (rules.isUrl()) {
        walker.forEach(
            rules.key(0),
            (name, hash) ->
                without.computeIfAbsent(name.toString(), unused -> new ArrayList<>(1)).add(hash));
      }
    }
    Map<String, Param> params = new HashMap<>();
    without.forEach(
        (name, hashes) -> {
          Set<Long> distinct = new HashSet<>(hashes);
          Param param =
              new Param(
                  hashes.size() - distinct.size(),
                  distinct.stream().filter(normal::containsKey).count());
          if (param.amongThemselves + param.withBare > 0) {
            params.put(name, param);
          }
        });
    return params;
  }
}
