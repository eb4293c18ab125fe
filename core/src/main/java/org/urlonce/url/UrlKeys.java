package org.urlonce.url;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import org.urlonce.Ignore;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** Turns URLs into their keys, for one thread. A URL that is its own key is not copied. */
public final class UrlKeys {
  private static final byte[] WWW = "www.".getBytes(US_ASCII);
  private static final byte[] HTTPS_PORT = ":443".getBytes(US_ASCII);

  private final boolean normalize;
  private final boolean ignoreScheme;
  private final boolean ignoreWww;
  private final boolean ignoreSlashes;
  private final boolean ignoreFragment;
  private final QueryRules queryRules;
  private final UrlParser parser = new UrlParser();
  private final Url url = new Url();
  private final Slice query = new Slice();
  private final Bytes edited = new Bytes();

  public UrlKeys(UrlRules rules) {
    normalize = rules.normalize();
    ignoreScheme = rules.ignored().contains(Ignore.SCHEME);
    ignoreWww = rules.ignored().contains(Ignore.WWW);
    ignoreSlashes = rules.ignored().contains(Ignore.TRAILING_SLASH);
    ignoreFragment = rules.ignored().contains(Ignore.FRAGMENT);
    queryRules = new QueryRules(rules);
  }

  /** Moves the slice to its key, which is valid until the next call. */
  public void rewrite(Slice text) {
    if (normalize && (CanonicalCheck.passes(text, url) || parser.parse(text, url))) {
      applyRules(text);
    }
  }

  private void applyRules(Slice key) {
    byte[] text = url.text.array;
    boolean secure = ignoreScheme && standsForHttps(text);
    int hostStart = ignoreWww ? afterWww(text) : url.hostStart;
    int pathEnd = ignoreSlashes ? beforeSlashes(text) : url.pathEnd;
    int end = ignoreFragment && !isRoute(text) ? url.queryEnd : url.text.to;
    boolean newQuery =
        url.pathEnd < url.queryEnd
            && queryRules.apply(query.set(text, url.pathEnd + 1, url.queryEnd));
    if (!secure && hostStart == url.hostStart && pathEnd == url.pathEnd && !newQuery) {
      key.set(text, url.text.from, end);
      return;
    }
    edited.clear().ensure(url.text.length());
    edited.add(text, url.text.from, url.schemeEnd);
    if (secure) {
      edited.add('s');
    }
    edited.add(text, url.schemeEnd, url.hostStart).add(text, hostStart, pathEnd);
    if (!newQuery) {
      edited.add(text, url.pathEnd, url.queryEnd);
    } else if (!query.isEmpty()) {
      edited.add('?').add(query);
    }
    key.set(edited.add(text, url.queryEnd, end));
  }

  /** Plain http on port 443 is no spelling of the https page, which leaves that port out. */
  private boolean standsForHttps(byte[] text) {
    return url.schemeEnd - url.text.from == Scheme.HTTP.text.length()
        && !Arrays.equals(text, url.hostEnd, url.pathStart, HTTPS_PORT, 0, HTTPS_PORT.length);
  }

  /** What is left must have a dot between two labels: {@code www.com} is not {@code com}. */
  private int afterWww(byte[] text) {
    int lastDot = url.hostEnd - 2;
    while (lastDot > url.hostStart && text[lastDot] != '.') {
      lastDot--;
    }
    int start = url.hostStart;
    while (start + WWW.length < lastDot
        && Arrays.equals(text, start, start + WWW.length, WWW, 0, WWW.length)) {
      start += WWW.length;
    }
    return start;
  }

  private int beforeSlashes(byte[] text) {
    int end = url.pathEnd;
    while (end > url.pathStart + 1 && text[end - 1] == '/') {
      end--;
    }
    return end;
  }

  private boolean isRoute(byte[] text) {
    int first = url.queryEnd + 1;
    return first < url.text.to && (text[first] == '/' || text[first] == '!');
  }
}
