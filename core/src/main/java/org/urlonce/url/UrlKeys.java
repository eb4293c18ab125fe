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
  private final boolean ignoreHost;
  private final boolean ignoreWww;

  private final boolean ignoreFragment;
  private final QueryRules queryRules;
  private final PathRules pathRules;
  private final UrlParser parser;
  private final Url parsed = new Url();
  private final Slice path = new Slice();
  private final Slice query = new Slice();
  private final Bytes edited = new Bytes();
  private final Bytes whole = new Bytes();

  public UrlKeys(UrlRules rules) {
    normalize = rules.normalize();
    ignoreScheme = rules.ignored().contains(Ignore.SCHEME);
    ignoreHost = rules.ignored().contains(Ignore.HOST);
    ignoreWww = rules.ignored().contains(Ignore.WWW);

    ignoreFragment = rules.ignored().contains(Ignore.FRAGMENT);
    queryRules = new QueryRules(rules);
    pathRules = new PathRules(rules.ignored());
    parser =
        new UrlParser(
            !rules.wholeUrlsOnly(), (ignoreScheme || ignoreHost) && !rules.wholeUrlsOnly());
  }

  /** Moves the slice to its key, which is valid until the next call. */
  public void rewrite(Slice text) {
    rewrite(text, false);
  }

  /**
   * Like {@link #rewrite(Slice)}. If {@code isLine} is set, a tab ends the URL, and the rest of the
   * line stays as it is.
   */
  public void rewrite(Slice text, boolean isLine) {
    if (parse(text, isLine)) {
      keyOfLast(this, text);
    }
  }

  /** Parses a text or a line, and says whether the rules apply to it. */
  public boolean parse(Slice text, boolean isLine) {
    parsed.rest.to = parsed.rest.from;
    if (!normalize || CanonicalCheck.passes(text, parsed)) {
      return normalize;
    }
    parsed.rest.set(text.array, isLine ? text.find('\t') : text.to, text.to);
    path.set(text.array, text.from, parsed.rest.from);
    // A text with no slash may be any word with a dot. If its host were ignored, all such words
    // would get the same key.
    return !(ignoreHost && !ignoreScheme && path.find('/') == path.to)
        && parser.parse(path, parsed);
  }

  /** The parts of a URL that a rule can change, as bits. */
  public static int partsOf(Ignore rule) {
    return switch (rule) {
      case SCHEME -> SCHEME;
      case WWW, HOST -> HOST;
      case TRAILING_SLASH, INDEX, PATH_CASE, IDS -> PATH;
      case SESSION -> PATH | QUERY;
      case TRACKING, PARAM_ORDER, QUERY_VALUES, QUERY, AMP -> QUERY;
      case FRAGMENT -> FRAGMENT;
    };
  }

  /**
   * Applies this object's rules to the URL that {@code reader} parsed last, and points {@code key}
   * at the result. Returns the parts that the rules changed, as bits.
   */
  public int keyOfLast(UrlKeys reader, Slice key) {
    int changed = edit(reader.parsed, key);
    if (!reader.parsed.rest.isEmpty()) {
      key.set(whole.clear().add(key).add(reader.parsed.rest));
    }
    return changed;
  }

  @SuppressWarnings("ReferenceEquality")
  private int edit(Url url, Slice key) {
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
            | (ignoreHost || hostStart > url.hostStart ? HOST : 0)
            | (newPath ? PATH : 0)
            | (newQuery ? QUERY : 0)
            | (end < url.text.to ? FRAGMENT : 0);
    if ((changed & ~FRAGMENT) == 0) {
      key.set(text, url.text.from, end);
      return changed;
    }
    // A path such as //a.com would read as a host, so it gets "/." in front, as in the URL
    // Standard.
    boolean guards =
        ignoreHost
            && path.length() > 2
            && path.array[path.from + 1] == '/'
            && BareHost.starts(path);
    if (ignoreHost && !guards && !newPath && !newQuery) {
      key.set(text, url.pathStart, end);
      return changed;
    }
    edited.clear().ensure(url.text.length());
    if (!ignoreHost) {
      edited.add(text, url.text.from, url.schemeEnd);
      (secure ? edited.add('s') : edited)
          .add(text, url.schemeEnd, url.hostStart)
          .add(text, hostStart, url.pathStart);
    } else if (guards) {
      edited.add('/').add('.');
    }
    edited.add(path);
    if (!newQuery) {
      edited.add(text, url.pathEnd, url.queryEnd);
    } else if (!query.isEmpty()) {
      edited.add('?').add(query);
    }
    key.set(edited.add(text, url.queryEnd, end));
    return changed;
  }

  /**
   * Whether a URL is http and can be rewritten as https. Plain http on port 443 cannot: it is not
   * another spelling of the https URL, which leaves that port out.
   */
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
