package org.urlonce.survey;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.urlonce.Ignore;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Slice;
import org.urlonce.url.UrlKeys;

/** Gives one URL's key under each rule, and parses it only once. For one thread. */
final class Rules {
  /** The first is implied by each of the others. */
  static final List<String> NAMES =
      Stream.concat(Stream.of("normalize"), Arrays.stream(Ignore.values()).map(Ignore::toString))
          .toList();

  private final UrlKeys[] each =
      Stream.concat(
              Stream.of(UrlRules.NORMALIZE),
              Arrays.stream(Ignore.values()).map(UrlRules.NORMALIZE::ignoring))
          .map(UrlKeys::new)
          .toArray(UrlKeys[]::new);

  private final UrlKeys all = new UrlKeys(UrlRules.NORMALIZE.ignoring(Ignore.values()));

  private final Slice url = new Slice();
  private final Slice key = new Slice();
  private boolean isParsed;

  /** Goes on to another URL. */
  void start(Slice next) {
    isParsed = each[0].parse(url.set(next));
  }

  /** Whether it is a URL or a path, and not just any text. */
  boolean isUrl() {
    return isParsed;
  }

  /** Its key under the rule with this index in {@link #NAMES}, until the next call. */
  Slice key(int rule) {
    return keyBy(each[rule]);
  }

  /** What all its variants have in common, until the next call. */
  Slice page() {
    return keyBy(all);
  }

  private Slice keyBy(UrlKeys rules) {
    if (isParsed) {
      rules.keyOfLast(each[0], key);
    } else {
      rules.rewrite(key.set(url));
    }
    return key;
  }
}
