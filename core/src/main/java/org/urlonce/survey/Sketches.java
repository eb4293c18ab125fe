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
  /** Two estimates of distinct keys that differ by less than this share may differ by chance. */
  static final double KEY_NOISE = 0.012;

  /** Like {@link #KEY_NOISE}, for a parameter's counters, whose standard error is 0.6%. */
  private static final double PARAM_NOISE = 0.025;

  private static final int KEY_BITS = 15;
  private static final int PARAM_BITS = 14;
  private static final int MOST_PARAMS = 128;

  /**
   * A parameter's name gets counters only once it has been seen this often, so that names that are
   * random numbers do not use the counters up.
   */
  private static final int LEAST_SIGHTINGS = 16;

  private static final int NAME_TABLE_BYTES = 256 << 10;
  private static final int LONGEST_NAME = 200;

  private final UrlSampler screen = new UrlSampler();

  /**
   * Counts every URL, and so is used to correct the estimates from the {@link UrlSampler}'s sample.
   */
  private final UltraLogLog urls = UltraLogLog.create(KEY_BITS);

  /**
   * Counts every URL without its host, because a sample of pages cannot tell which paths different
   * hosts share.
   */
  private final UltraLogLog paths = UltraLogLog.create(KEY_BITS);

  private final DistinctCounter[] keys =
      Stream.generate(() -> new DistinctCounter(KEY_BITS))
          .limit(Rules.NAMES.size() + 1L)
          .toArray(DistinctCounter[]::new);
  private final int mostParams;

  /** The parameters' counters that {@link #addAll} has merged from other sketches. */
  private final Map<String, Param> params = new HashMap<>();

  private final List<Param> numbered = new ArrayList<>();

  /**
   * For each parameter's name, how often it has been seen. Once the name has counters, the value is
   * the bitwise complement of their index in {@link #numbered}.
   */
  private final KeyTable names = new KeyTable(1, NAME_TABLE_BYTES);

  private final Params walker = new Params();
  private final Params.Visitor adder = this::addParam;
  private final Slice normal = new Slice();
  private long normalHash;

  /** Counts the distinct URLs that have a parameter, both as they are and with it removed. */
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
     * How many of these URLs would merge with each other. If the counters differ too little to
     * tell, the sample's figure {@code bySample} is used, up to a limit.
     */
    long amongThemselves(long bySample) {
      double all = with.estimate();
      double merges = all - without.estimate();
      return Math.round(
          merges > all * PARAM_NOISE ? merges : Math.min((double) bySample, 2 * all * PARAM_NOISE));
    }
  }

  /** Sizes the parameters' counters to take about {@code bytes} of memory. */
  Sketches(int bytes) {
    mostParams = Budget.clamp(bytes / (2 * DistinctCounter.bytes(PARAM_BITS)), 8, MOST_PARAMS);
  }

  /**
   * Adds the current URL of {@code rules}. For the last two arguments, see {@link
   * UrlSampler#takes}.
   */
  void add(Slice url, long hash, Rules rules, long pageHash, boolean takesAll) {
    urls.add(hash);
    paths.add(Surveyor.HASH.of(rules.key(Rules.HOST)));
    if (screen.takes(pageHash, takesAll)) {
      addKeys(url, hash, rules);
    }
  }

  /** Counts a URL's key under each rule. Most rules leave most URLs alone, so hashes are reused. */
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

  /**
   * The estimated distinct keys: with no rule for index 0, and else under rule {@code index - 1}.
   */
  long distinct(int index) {
    return Math.round(
        urls.getDistinctCountEstimate() * keys[index].estimate() / Math.max(1, keys[0].estimate()));
  }

  /** The estimated distinct keys when the host is ignored. */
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
   * Positions {@link #names} at a name, and returns the name's value with this sighting counted. A
   * full table forgets the names that have no counters.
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
