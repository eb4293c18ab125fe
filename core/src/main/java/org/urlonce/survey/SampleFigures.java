package org.urlonce.survey;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.urlonce.bytes.Slice;

/**
 * What each rule, and ignoring each parameter, would do to some distinct URLs. Keys are told apart
 * by their hashes.
 */
final class SampleFigures {
  private final List<byte[]> urls;
  private final Rules rules;

  /** One URL for each key that is left after normalizing. */
  private final Map<Long, byte[]> normal = new LinkedHashMap<>();

  /** How many keys fewer there are, and two URLs that merge if any do. */
  record Merges(long count, List<String> example) {}

  /**
   * How many of the URLs with a parameter merge with each other, and then with a URL that lacks it.
   */
  record Param(long amongThemselves, long withBare) {}

  SampleFigures(List<byte[]> urls, Rules rules) {
    this.rules = rules;
    this.urls = urls;
    urls.forEach(url -> normal.putIfAbsent(hashOfKey(url, 0), url));
  }

  /** What a rule merges beyond what the first rule does. */
  Merges ofRule(int rule) {
    Map<Long, byte[]> firsts = new HashMap<>();
    List<String> example = List.of();
    Collection<byte[]> before = rule == 0 ? urls : normal.values();
    for (byte[] url : before) {
      byte[] first = firsts.putIfAbsent(hashOfKey(url, rule), url);
      if (first != null && example.isEmpty()) {
        example = List.of(new String(first, UTF_8), new String(url, UTF_8));
      }
    }
    return new Merges(before.size() - firsts.size(), example);
  }

  Map<String, Param> params() {
    Map<String, List<Long>> without = new HashMap<>();
    Params walker = new Params();
    for (byte[] url : normal.values()) {
      rules.start(Slice.of(url));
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

  private long hashOfKey(byte[] url, int rule) {
    rules.start(Slice.of(url));
    return Surveyor.HASH.of(rules.key(rule));
  }
}
