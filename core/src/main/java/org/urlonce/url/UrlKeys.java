package org.urlonce.url;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import org.urlonce.Ignore;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** Turns URLs into their keys, for one thread. A URL that is its own key is not copied. */
public final class UrlKeys {
  private static final int SCHEME = 1;
  private static final int HOST = 2;
  private static final int PATH = 4;
  private static final int QUERY = 8;
  private static final int FRAGMENT = 16;

  private static final byte[] HTTPS_PORT = ":443".getBytes(US_ASCII);

  private final boolean normalize;
  private final boolean ignoreScheme;
  private final boolean ignoreWww;

  private final boolean ignoreFragment;
  private final QueryRules queryRules;
  private final PathRules pathRules;
  private final UrlParser parser;
  private final Url parsed = new Url();
  private final Slice path = new Slice();
  private final Slice query = new Slice();
  private final Bytes edited = new Bytes();

  public UrlKeys(UrlRules rules) {
    normalize = rules.normalize();
    ignoreScheme = rules.ignored().contains(Ignore.SCHEME);
    ignoreWww = rules.ignored().contains(Ignore.WWW);

    ignoreFragment = rules.ignored().contains(Ignore.FRAGMENT);
    queryRules = new QueryRules(rules);
    pathRules = new PathRules(rules.ignored());
    parser = new UrlParser(!rules.wholeUrlsOnly(), ignoreScheme && !rules.wholeUrlsOnly());
  }

  /** Moves the slice to its key, which is valid until the next call. */
  public void rewrite(Slice text) {
    if (parse(text)) {
      keyOfLast(this, text);
    }
  }

  /** Parses a text, and says whether the rules apply to it. */
  public boolean parse(Slice text) {
    return normalize && (CanonicalCheck.passes(text, parsed) || parser.parse(text, parsed));
  }

  /** The parts of a URL that a rule can change, as bits. */
  public static int partsOf(Ignore rule) {
    return switch (rule) {
      case SCHEME -> SCHEME;
      case WWW -> HOST;
      case TRAILING_SLASH, INDEX, PATH_CASE, IDS -> PATH;
      case SESSION -> PATH | QUERY;
      case TRACKING, PARAM_ORDER, QUERY_VALUES, QUERY -> QUERY;
      case FRAGMENT -> FRAGMENT;
    };
  }

  /**
   * Points a slice at the key, under these rules, of what a reader has parsed last. Returns the
   * parts that they changed.
   */
  @SuppressWarnings("ReferenceEquality")
  public int keyOfLast(UrlKeys reader, Slice key) {
    Url url = reader.parsed;
    byte[] text = url.text.array;
    boolean secure = ignoreScheme && standsForHttps(url);
    int hostStart = ignoreWww ? Hosts.afterWww(text, url.hostStart, url.hostEnd) : url.hostStart;
    int end = ignoreFragment && !isRoute(url) ? url.queryEnd : url.text.to;
    pathRules.apply(path.set(text, url.pathStart, url.pathEnd));
    boolean newPath = path.array != text || path.to != url.pathEnd;
    boolean newQuery =
        url.pathEnd < url.queryEnd
            && queryRules.apply(query.set(text, url.pathEnd + 1, url.queryEnd));
    int changed =
        (secure ? SCHEME : 0)
            | (hostStart > url.hostStart ? HOST : 0)
            | (newPath ? PATH : 0)
            | (newQuery ? QUERY : 0)
            | (end < url.text.to ? FRAGMENT : 0);
    if ((changed & ~FRAGMENT) == 0) {
      key.set(text, url.text.from, end);
      return changed;
    }
    edited.clear().ensure(url.text.length());
    edited.add(text, url.text.from, url.schemeEnd);
    if (secure) {
      edited.add('s');
    }
    edited.add(text, url.schemeEnd, url.hostStart).add(text, hostStart, url.pathStart).add(path);
    if (!newQuery) {
      edited.add(text, url.pathEnd, url.queryEnd);
    } else if (!query.isEmpty()) {
      edited.add('?').add(query);
    }
    key.set(edited.add(text, url.queryEnd, end));
    return changed;
  }

  /** Plain http on port 443 is no spelling of the https page, which leaves that port out. */
  private static boolean standsForHttps(Url url) {
    byte[] text = url.text.array;
    return url.schemeEnd - url.text.from == Scheme.HTTP.text.length()
        && !Arrays.equals(text, url.hostEnd, url.pathStart, HTTPS_PORT, 0, HTTPS_PORT.length);
  }

  private static boolean isRoute(Url url) {
    byte[] text = url.text.array;
    int first = url.queryEnd + 1;
    return first < url.text.to && (text[first] == '/' || text[first] == '!');
  }
}
