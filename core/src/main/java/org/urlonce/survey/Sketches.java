package org.urlonce.survey;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Budget;

/** Counters of distinct keys: with no rule, under each rule, and for the commonest parameters. */
final class Sketches {
  /** A difference of two that is below this share may be chance. */
  static final double KEY_NOISE = 0.012;

  /** The same for those of a parameter, whose standard error is 0.6%. */
  private static final double PARAM_NOISE = 0.025;

  private static final int PARAM_BITS = 14;
  private static final int MOST_PARAMS = 128;

  /** Names that are random numbers must not use the counters up, so a name must come so often. */
  private static final int LEAST_SIGHTINGS = 16;

  private static final int NAME_TABLE_BYTES = 256 << 10;
  private static final int LONGEST_NAME = 200;

  private final DistinctCounter[] keys =
      Stream.generate(DistinctCounter::new)
          .limit(Rules.NAMES.size() + 1L)
          .toArray(DistinctCounter[]::new);
  private final int mostParams;

  /** Those of other sketches that were added to this. */
  private final Map<String, Param> params = new HashMap<>();

  private final List<Param> numbered = new ArrayList<>();

  /** For each name, how often it has come, or with its bits flipped, the number of its counters. */
  private final KeyTable names = new KeyTable(1, NAME_TABLE_BYTES);

  private final Params walker = new Params();
  private final Params.Visitor adder = this::addParam;
  private final Slice normal = new Slice();
  private long normalHash;

  /** The distinct URLs that have a parameter, and what they are without it. */
  static final class Param {
    private final byte[] name;
    private final UltraLogLog with = UltraLogLog.create(PARAM_BITS);
    private final UltraLogLog without = UltraLogLog.create(PARAM_BITS);

    private Param(byte[] name) {
      this.name = name;
    }

    private Param addAll(Param other) {
      with.add(other.with);
      without.add(other.without);
      return this;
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
  void add(Slice url, long hash, Rules rules) {
    normal.set(rules.key(0));
    normalHash = normal.array == url.array ? hash : Surveyor.HASH.of(normal);
    keys[0].add(hash);
    keys[1].add(normalHash);
    for (int rule = 1; rule < keys.length - 1; rule++) {
      Slice key = rules.mayChange(rule) ? rules.key(rule) : normal;
      keys[rule + 1].add(
          key.array == normal.array && key.to == normal.to ? normalHash : Surveyor.HASH.of(key));
    }
    if (rules.isUrl()) {
      walker.forEach(normal, adder);
    }
  }

  synchronized void addAll(Sketches other) {
    for (int i = 0; i < keys.length; i++) {
      keys[i].addAll(other.keys[i]);
    }
    other.numbered.forEach(
        param -> params.merge(new String(param.name, UTF_8), param, Param::addAll));
  }

  /** The distinct keys with no rule for 0, and else under the rule with one less as its index. */
  long distinct(int index) {
    return keys[index].estimate();
  }

  void forEachParam(BiConsumer<String, Param> visitor) {
    params.forEach(visitor);
  }

  private void addParam(Slice name, long hashWithout) {
    if (name.length() > LONGEST_NAME) {
      return;
    }
    long state = sighted(name);
    if (state == LEAST_SIGHTINGS && numbered.size() < mostParams) {
      state = ~numbered.size();
      numbered.add(new Param(name.toArray()));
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
      for (int number = 0; number < numbered.size(); number++) {
        sighted(Slice.of(numbered.get(number).name));
        names.setValue(0, ~number);
      }
      return sighted(name);
    }
    names.add(hash, name);
    return 1;
  }
}
