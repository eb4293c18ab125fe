package org.urlonce.survey;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Budget;

/** Counters of distinct keys: with no rule, under each rule, and for the commonest parameters. */
final class Sketches {
  /** Their standard error is 0.3%. A difference of two that is below this share may be chance. */
  static final double KEY_NOISE = 0.01;

  private static final int KEY_BITS = 16;

  /** The same for those of a parameter, whose standard error is 0.6%. */
  private static final double PARAM_NOISE = 0.025;

  private static final int PARAM_BITS = 14;
  private static final int MOST_PARAMS = 256;

  /** Names that are random numbers must not use the counters up, so a name must come so often. */
  private static final int LEAST_SIGHTINGS = 16;

  private static final int NAME_TABLE_BYTES = 256 << 10;
  private static final int LONGEST_NAME = 200;

  private final UltraLogLog[] keys =
      Stream.generate(() -> UltraLogLog.create(KEY_BITS))
          .limit(Rules.NAMES.size() + 1L)
          .toArray(UltraLogLog[]::new);
  private final int mostParams;
  private final Map<String, Param> params = new LinkedHashMap<>();
  private final List<Param> numbered = new ArrayList<>();

  /** For each name, how often it has come, or with its bits flipped, the number of its counters. */
  private final KeyTable names = new KeyTable(1, NAME_TABLE_BYTES);

  private final Params walker = new Params();
  private final Params.Visitor adder = this::addParam;
  private final Slice normal = new Slice();
  private long normalHash;

  /** The distinct URLs that have a parameter, and what they are without it. */
  record Param(UltraLogLog with, UltraLogLog without) {
    Param() {
      this(UltraLogLog.create(PARAM_BITS), UltraLogLog.create(PARAM_BITS));
    }

    /**
     * How many of those URLs would merge with each other. Where that is too few to tell, a sample
     * knows better.
     */
    long amongThemselves(long bySample) {
      double all = with.getDistinctCountEstimate();
      double merges = all - without.getDistinctCountEstimate();
      return Math.round(
          merges > all * PARAM_NOISE ? merges : Math.min((double) bySample, 2 * all * PARAM_NOISE));
    }
  }

  /** Counters in about so many bytes. */
  Sketches(int bytes) {
    mostParams = Budget.clamp(bytes >> (PARAM_BITS + 1), 8, MOST_PARAMS);
  }

  /**
   * Adds the URL that the rules stand at, which has this hash. Most rules leave most URLs as they
   * are.
   */
  @SuppressWarnings("ReferenceEquality")
  void add(long hash, Rules rules) {
    keys[0].add(hash);
    normalHash = Surveyor.HASH.of(normal.set(rules.key(0)));
    keys[1].add(normalHash);
    for (int rule = 1; rule < Rules.NAMES.size(); rule++) {
      Slice key = rules.key(rule);
      keys[rule + 1].add(
          key.array == normal.array && key.to == normal.to ? normalHash : Surveyor.HASH.of(key));
    }
    if (rules.isUrl()) {
      walker.forEach(normal, adder);
    }
  }

  synchronized void addAll(Sketches other) {
    for (int i = 0; i < keys.length; i++) {
      keys[i].add(other.keys[i]);
    }
    other.params.forEach(
        (name, param) ->
            params.merge(
                name, param, (a, b) -> new Param(a.with.add(b.with), a.without.add(b.without))));
  }

  /** The distinct keys with no rule for 0, and else under the rule with one less as its index. */
  long distinct(int index) {
    return Math.round(keys[index].getDistinctCountEstimate());
  }

  void forEachParam(BiConsumer<String, Param> visitor) {
    params.forEach(visitor);
  }

  private void addParam(Slice name, long hashWithout) {
    if (name.length() > LONGEST_NAME) {
      return;
    }
    long state = sighted(name);
    if (state >= LEAST_SIGHTINGS && numbered.size() < mostParams) {
      state = ~numbered.size();
      numbered.add(params.computeIfAbsent(name.toString(), unused -> new Param()));
    }
    names.setValue(0, state);
    if (state < 0) {
      numbered.get((int) ~state).with.add(normalHash);
      numbered.get((int) ~state).without.add(hashWithout);
    }
  }

  /**
   * Moves the table to a name, and returns its value with this sighting. A full table forgets the
   * rare names.
   */
  private long sighted(Slice name) {
    long hash = Surveyor.HASH.of(name);
    if (names.find(hash, name)) {
      return names.value(0) < 0 ? names.value(0) : names.value(0) + 1;
    } else if (names.bytes() > NAME_TABLE_BYTES) {
      names.clear();
      return sighted(name);
    }
    names.add(hash, name);
    int known = numbered.indexOf(params.get(name.toString()));
    return known >= 0 ? ~known : 1;
  }
}
