package org.urlonce;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * When two URLs are the same. Rules change the key only, never the record that is written.
 *
 * @param normalize whether spellings of one address are the same; any other rule implies it
 * @param ignored the further differences that don't count
 * @param params the names of parameters that don't count, in which {@code *} matches any text
 * @param tracking the names that {@link Ignore#TRACKING} stands for, in any letter case
 * @param wholeUrlsOnly whether a path, or a URL with no scheme, is left as it is. Stores of format
 *     1 have this.
 */
public record UrlRules(
    boolean normalize,
    Set<Ignore> ignored,
    Set<String> params,
    List<String> tracking,
    boolean wholeUrlsOnly)
    implements Serializable {

  /** The version of Unicode by which host names are mapped. */
  public static final String UNICODE_VERSION = "17.0";

  /** Parameters that only say where a visitor came from, and never choose content. */
  public static final List<String> TRACKING =
      List.of(
          "utm_*",
          "gclid",
          "gclsrc",
          "dclid",
          "gbraid",
          "wbraid",
          "gad_source",
          "gad_campaignid",
          "srsltid",
          "_ga",
          "_gl",
          "fbclid",
          "igshid",
          "igsh",
          "msclkid",
          "twclid",
          "ttclid",
          "yclid",
          "li_fat_id",
          "mc_cid",
          "mc_eid",
          "_hsenc",
          "_hsmi",
          "__hstc",
          "__hssc",
          "__hsfp");

  /**
   * Parameters that web servers use for nothing but a session. Stores rely on this list, so it
   * never changes.
   */
  public static final List<String> SESSION =
      List.of("phpsessid", "jsessionid", "aspsessionid*", "cfid", "cftoken", "oscsid", "zenid");

  /** URLs are the same when their bytes are. */
  public static final UrlRules BYTES = new UrlRules(false, Set.of(), Set.of(), TRACKING);

  /** Spellings of one address are the same, as the WHATWG URL Standard and RFC 3986 have it. */
  public static final UrlRules NORMALIZE = new UrlRules(true, Set.of(), Set.of(), TRACKING);

  public UrlRules {
    normalize |= !ignored.isEmpty() || !params.isEmpty();
    ignored = Collections.unmodifiableSet(new TreeSet<>(ignored));
    params = Collections.unmodifiableSet(new TreeSet<>(params));
    tracking = List.copyOf(tracking);
  }

  /** Rules that also apply to paths. */
  public UrlRules(
      boolean normalize, Set<Ignore> ignored, Set<String> params, List<String> tracking) {
    this(normalize, ignored, params, tracking, false);
  }

  /** These rules and some more. */
  public UrlRules ignoring(Ignore... rules) {
    Set<Ignore> all = new HashSet<>(ignored);
    Collections.addAll(all, rules);
    return new UrlRules(normalize, all, params, tracking, wholeUrlsOnly);
  }

  /** These rules and one more parameter, in whose name {@code *} matches any text. */
  public UrlRules ignoringParam(String name) {
    Set<String> all = new HashSet<>(params);
    all.add(name);
    return new UrlRules(normalize, ignored, all, tracking, wholeUrlsOnly);
  }

  /**
   * Whether these rules ask for a store's, which an earlier release may have made. The built-in
   * tracking list stands for the store's own, and several names for one that holds commas.
   */
  public boolean agreeWith(UrlRules stored) {
    return normalize == stored.normalize
        && ignored.equals(stored.ignored)
        && (tracking.equals(TRACKING) || tracking.equals(stored.tracking))
        && (params.equals(stored.params)
            || params.equals(
                stored.params.stream()
                    .flatMap(Pattern.compile(",")::splitAsStream)
                    .collect(Collectors.toSet())));
  }

  /** The rules as the command's options. */
  @Override
  public String toString() {
    StringJoiner options = new StringJoiner(" ").setEmptyValue(normalize ? "--normalize" : "none");
    if (!ignored.isEmpty()) {
      options.add("--ignore " + String.join(",", ignored.stream().map(Ignore::toString).toList()));
    }
    params.forEach(name -> options.add("--ignore-param " + name));
    return options.toString();
  }
}
