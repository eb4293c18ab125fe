package org.urlonce.survey;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.urlonce.Ignore;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Slice;
import org.urlonce.url.UrlKeys;

/** Gives one URL's key under each rule, and parses it only once. For one thread. */
final class Rules {
  /** The names of the rules. The first, normalize, is implied by each of the others. */
  static final List<String> NAMES =
      Stream.concat(Stream.of("normalize"), Arrays.stream(Ignore.values()).map(Ignore::toString))
          .toList();

  /** The index of the one rule that merges URLs of different pages: see {@link #page}. */
  static final int HOST = NAMES.indexOf(Ignore.HOST.toString());

  private final boolean ofLines;
  private final UrlKeys[] each =
      Stream.concat(
              Stream.of(UrlRules.NORMALIZE),
              Arrays.stream(Ignore.values()).map(UrlRules.NORMALIZE::ignoring))
          .map(UrlKeys::new)
          .toArray(UrlKeys[]::new);

  private final UrlKeys all =
      new UrlKeys(
          UrlRules.NORMALIZE.ignoring(
              EnumSet.complementOf(EnumSet.of(Ignore.HOST)).toArray(new Ignore[0])));

  private final int[] parts =
      IntStream.concat(IntStream.of(-1), Arrays.stream(Ignore.values()).mapToInt(UrlKeys::partsOf))
          .toArray();
  private final Slice url = new Slice();
  private final Slice key = new Slice();
  private final Slice page = new Slice();
  private boolean isParsed;
  private int changedParts;

  /** {@code ofLines} says whether the URLs are whole lines, and not the values of a field. */
  Rules(boolean ofLines) {
    this.ofLines = ofLines;
  }

  /** Makes {@code next} the current URL. */
  void start(Slice next) {
    isParsed = each[0].parse(url.set(next), ofLines);
    if (isParsed) {
      changedParts = all.keyOfLast(each[0], page);
    } else {
      all.rewrite(page.set(url), ofLines);
      changedParts = -1;
    }
  }

  /** Whether the current text parsed as a URL or a path. */
  boolean isUrl() {
    return isParsed;
  }

  /**
   * The current URL's key under all rules together, which its variants share. The rule that ignores
   * the host is left out, since it would make all home pages one page.
   */
  Slice page() {
    return page;
  }

  /** False if the rule with this index in {@link #NAMES} surely gives the same key as normalize. */
  boolean mayChange(int rule) {
    return (changedParts & parts[rule]) != 0;
  }

  /** The current URL's key under a rule, valid until the next call. */
  Slice key(int rule) {
    if (isParsed) {
      each[rule].keyOfLast(each[0], key);
    } else {
      each[rule].rewrite(key.set(url), ofLines);
    }
    return key;
  }
}
