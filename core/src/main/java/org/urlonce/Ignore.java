package org.urlonce;

import java.util.Arrays;
import java.util.Locale;

/** A difference between URLs that does not make them distinct. */
public enum Ignore {
  /** What follows {@code #}, except routes that start {@code #/} or {@code #!}. */
  FRAGMENT,
  /** The parameters in {@link UrlRules#tracking}. */
  TRACKING,
  /** The difference between {@code http}, {@code https} and no scheme. */
  SCHEME,
  /** Leading {@code www.} labels, as long as a dot remains. */
  WWW,
  /** Slashes at the end of the path. */
  TRAILING_SLASH,
  /** The order of parameters with different names. */
  PARAM_ORDER,
  /** The values of parameters, but not their names. */
  QUERY_VALUES,
  /** The whole query. */
  QUERY,
  /**
   * Session ids in the query, by the names in {@link UrlRules#SESSION}, and {@code ;jsessionid=} in
   * the path.
   */
  SESSION,
  /**
   * A last segment {@code index.html}, {@code index.htm}, {@code index.php} or {@code
   * default.aspx}.
   */
  INDEX,
  /** ASCII letter case in the path. */
  PATH_CASE,
  /**
   * The value of a path segment that is wholly a number, a UUID or a long hexadecimal number. This
   * merges different pages on purpose.
   */
  IDS,
  /**
   * The scheme, the host and the port, so that a URL equals its bare path. It merges different
   * sites on purpose.
   */
  HOST,
  /** The difference between a plain ampersand in the query and one that is escaped as in HTML. */
  AMP;

  /** Whether it merges pages that differ, and not just spellings of one page. */
  public boolean mergesPages() {
    return this == QUERY_VALUES || this == QUERY || this == IDS || this == HOST;
  }

  /** The rule that the command calls by this name, in any letter case. */
  public static Ignore parse(String name) {
    for (Ignore rule : values()) {
      if (rule.toString().equalsIgnoreCase(name.strip())) {
        return rule;
      }
    }
    throw new UsageException("'" + name + "' is not one of " + Arrays.toString(values()));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
