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

  private static final int KEY_BITS = 15;
  private static final int PARAM_BITS = 14;
  private static final int MOST_PARAMS = 128;

  /** Names that are random numbers must not use the counters up, so a name must come so often. */
  private static final int LEAST_SIGHTINGS = 16;

  private static final int NAME_TABLE_BYTES = 256 << 10;
  private static final int LONGEST_NAME = 200;

  private final Screen screen = new Screen();

  /** It is shown every URL, and so tells how far off the screen's sample is. */
  private final UltraLogLog urls = UltraLogLog.create(KEY_BITS);

  /**
   * The sample of pages cannot tell what the paths of different hosts share, so it sees all too.
   */
  private final UltraLogLog paths = UltraLogLog.create(KEY_BITS);

  private final DistinctCounter[] keys =
      Stream.generate(() -> new DistinctCounter(KEY_BITS))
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
    private final DistinctCounter with = new DistinctCounter(PARAM_BITS);
    private final DistinctCounter without = new DistinctCounter(PARAM_BITS);

    private Param(byte[] name) {
      this.name = name;
    }

    private Param addAll(Param other) {
      with.addAll(other.with);
      without.addAll(other.without);
      return this;
    }

    /**
     * How many of those URLs would merge with each other. Where that is too few to tell, a sample
     * knows better.
     */
    long amongThemselves(long bySample) {
      double all = with.estimate();
      double merges = all - without.estimate();
      return Math.round(
          merges > all * PARAM_NOISE ? merges : Math.min((double) bySample, 2 * all * PARAM_NOISE));
    }
  }

  /** Counters in about so many bytes. */
  Sketches(int bytes) {
    mostParams = Budget.clamp(bytes / (2 * DistinctCounter.bytes(PARAM_BITS)), 8, MOST_PARAMS);
  }

  /** Adds the URL that the rules stand at. For the last two arguments, see {@link Screen#takes}. */
  void add(Slice url, long hash, Rules rules, long pageHash, boolean takesAll) {
    urls.add(hash);
    paths.add(Surveyor.HASH.of(rules.key(Rules.HOST)));
    if (screen.takes(pageHash, takesAll)) {
      addKeys(url, hash, rules);
    }
  }

  /** Most rules leave most URLs as they are, and then the hash is known. */
  @SuppressWarnings("ReferenceEquality")
  private void addKeys(Slice url, long hash, Rules rules) {
    normal.set(rules.key(0));
    normalHash = normal.array == url.array ? hash : Surveyor.HASH.of(normal);
    keys[0].add(hash, screen);
    keys[1].add(normalHash, screen);
    for (int rule = 1; rule < keys.length - 1; rule++) {
      Slice key = rules.mayChange(rule) ? rules.key(rule) : normal;
      keys[rule + 1].add(
          key.array == normal.array && key.to == normal.to ? normalHash : Surveyor.HASH.of(key),
          screen);
    }
    if (rules.isUrl()) {
      walker.forEach(normal, adder);
    }
  }

  synchronized void addAll(Sketches other) {
    urls.add(other.urls);
    paths.add(other.paths);
    for (int i = 0; i < keys.length; i++) {
      keys[i].addAll(other.keys[i]);
    }
    other.numbered.forEach(
        param -> params.merge(new String(param.name, UTF_8), param, Param::addAll));
  }

  /** The distinct keys with no rule for 0, and else under the rule with one less as its index. */
  long distinct(int index) {
    return Math.round(
        urls.getDistinctCountEstimate() * keys[index].estimate() / Math.max(1, keys[0].estimate()));
  }

  /** The distinct keys with no host. */
  long distinctPaths() {
    return Math.round(paths.getDistinctCountEstimate());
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
      numbered.get((int) ~state).with.add(normalHash, screen);
      numbered.get((int) ~state).without.add(hashWithout, screen);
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
