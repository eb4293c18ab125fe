package org.urlonce.url;

import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * The URL Standard's parser and serialiser, for absolute URLs of the schemes in {@link Scheme}. It
 * can also take a path with no host, and a URL that starts with its host.
 */
final class UrlParser {
  private static final int LARGEST_PORT = 65535;

  private final HostParser hosts = new HostParser();
  private final Bytes withoutBreaks = new Bytes();
  private final Bytes out = new Bytes();
  private final Slice in = new Slice();

  private final boolean takesPaths;
  private final boolean assumesHttps;

  UrlParser(boolean takesPaths, boolean assumesHttps) {
    this.takesPaths = takesPaths;
    this.assumesHttps = assumesHttps;
  }

  /** Describes the canonical form in {@code url}, valid until the next call, or returns false. */
  boolean parse(Slice text, Url url) {
    clean(text);
    out.clear().ensure(in.length());
    Scheme scheme = takeScheme();
    scheme = scheme == null && assumesHttps && BareHost.starts(in) ? Scheme.HTTPS : scheme;
    if (scheme != null) {
      scheme.text.chars().forEach(out::add);
      url.schemeEnd = out.length();
      out.add(':').add('/').add('/');
      if (!authority(scheme, url)) {
        return false;
      }
    } else if (takesPaths && !in.isEmpty() && in.array[in.from] == '/') {
      url.schemeEnd = 0;
      url.hostStart = 0;
      url.hostEnd = 0;
    } else {
      return false;
    }
    afterAuthority(url);
    // With two slashes in front, a path would read as a host.
    return scheme != null || url.pathEnd < 2 || out.array()[1] != '/';
  }

  /**
   * Points a slice at the canonical host of a URL with any scheme or none, or returns false. White
   * space ends the URL.
   *
   * @param anyName whether one word with no dot counts as a host
   */
  boolean findHost(Slice text, boolean anyName, Slice host) {
    trim(text);
    int wholeEnd = in.to;
    in.to = in.from;
    while (in.to < wholeEnd && (in.array[in.to] & 0xFF) > ' ') {
      in.to++;
    }
    if (takeScheme() == null
        && !takeOtherScheme()
        && !BareHost.starts(in)
        && !(anyName
            && endOfPart() == wholeEnd
            && Words.find(in.array, in.from, in.to, ':', '@') == in.to)) {
      return false;
    }
    int end = skipToHost();
    int start = hostStart(end);
    boolean found = hosts.parse(in.array, start, hostEnd(start, end), out.clear());
    host.set(out);
    return found;
  }

  /**
   * For a text that has a host, describes in {@code url} the canonical form of all that follows the
   * port. Returns the port, or the scheme's default if the text names none, or else -1.
   */
  int parseAfterHost(Slice text, Url url) {
    clean(text);
    Scheme scheme = takeScheme();
    if (scheme == null) {
      takeOtherScheme();
    }
    int end = skipToHost();
    int port =
        port(hostEnd(hostStart(end), end) + 1, end, scheme == null ? -1 : scheme.defaultPort);
    in.from = end;
    out.clear();
    afterAuthority(url);
    return port;
  }

  private void afterAuthority(Url url) {
    url.pathStart = out.length();
    path(url.pathStart);
    url.pathEnd = out.length();
    tail('?', in.find('#'), Escapes.QUERY);
    url.queryEnd = out.length();
    tail('#', in.to, Escapes.FRAGMENT);
    url.text.set(out);
  }

  private @Nullable Scheme takeScheme() {
    Scheme scheme = Scheme.of(in);
    in.from += scheme == null ? 0 : scheme.text.length() + 1;
    return scheme;
  }

  /**
   * Takes a scheme that {@link Scheme} does not know, if exactly two slashes follow it. Only then
   * does the URL have a host.
   */
  private boolean takeOtherScheme() {
    int colon = Math.min(in.find(':'), endOfPart());
    boolean found =
        colon > in.from
            && colon + 3 < in.to
            && in.array[colon] == ':'
            && in.array[colon + 1] == '/'
            && in.array[colon + 2] == '/'
            && in.array[colon + 3] != '/';
    in.from = found ? colon + 1 : in.from;
    return found;
  }

  /** Drops controls and spaces at the ends. */
  private void trim(Slice text) {
    in.set(text);
    while (!in.isEmpty() && (in.array[in.from] & 0xFF) <= ' ') {
      in.from++;
    }
    while (!in.isEmpty() && (in.array[in.to - 1] & 0xFF) <= ' ') {
      in.to--;
    }
  }

  /** Trims the text, and drops tabs and line breaks anywhere in it. */
  private void clean(Slice text) {
    trim(text);
    if (in.find('\t') < in.to || Words.find(in.array, in.from, in.to, '\n', '\r') < in.to) {
      withoutBreaks.clear().ensure(in.length());
      for (int at = in.from; at < in.to; at++) {
        byte c = in.array[at];
        if (c != '\t' && c != '\n' && c != '\r') {
          withoutBreaks.add(c);
        }
      }
      in.set(withoutBreaks);
    }
  }

  private boolean authority(Scheme scheme, Url url) {
    int end = skipToHost();
    int hostStart = hostStart(end);
    int hostEnd = hostEnd(hostStart, end);
    if (hostStart > in.from) {
      credentials(hostStart - 1);
    }
    url.hostStart = out.length();
    if (!hosts.parse(in.array, hostStart, hostEnd, out)) {
      return false;
    }
    url.hostEnd = out.length();
    in.from = end;
    int port = port(hostEnd + 1, end, scheme.defaultPort);
    if (port >= 0 && port != scheme.defaultPort) {
      out.add(':').addDecimal(port);
    }
    return port >= 0;
  }

  /** Moves past the slashes, and returns where the credentials, the host and the port end. */
  private int skipToHost() {
    while (!in.isEmpty() && isSlash(in.array[in.from])) {
      in.from++;
    }
    return endOfPart();
  }

  private int endOfPart() {
    int at = in.from;
    while (at < in.to && !endsAuthority(in.array[at])) {
      at++;
    }
    return at;
  }

  /** Whether a byte ends the authority. The same bytes end a segment of the path. */
  static boolean endsAuthority(byte c) {
    return isSlash(c) || c == '?' || c == '#';
  }

  private int hostStart(int end) {
    int start = end;
    while (start > in.from && in.array[start - 1] != '@') {
      start--;
    }
    return start;
  }

  private int hostEnd(int at, int end) {
    for (boolean bracketed = false; at < end && (bracketed || in.array[at] != ':'); at++) {
      bracketed = in.array[at] == '[' || (bracketed && in.array[at] != ']');
    }
    return at;
  }

  private void credentials(int end) {
    int start = out.length();
    int colon = Math.min(in.find(':'), end);
    Escapes.add(in.array, in.from, colon, Escapes.USERINFO, out);
    if (colon + 1 < end) {
      Escapes.add(in.array, colon + 1, end, Escapes.USERINFO, out.add(':'));
    }
    if (out.length() > start) {
      out.add('@');
    }
  }

  /** The port between two offsets, {@code usual} if that range is empty, or -1 if it is invalid. */
  private int port(int from, int to, int usual) {
    int port = 0;
    for (int at = from; at < to; at++) {
      int digit = in.array[at] - '0';
      port = port * 10 + digit;
      if (digit < 0 || digit > 9 || port > LARGEST_PORT) {
        return -1;
      }
    }
    return from < to ? port : usual;
  }

  private void path(int pathStart) {
    boolean more;
    do {
      if (!in.isEmpty() && isSlash(in.array[in.from])) {
        in.from++;
      }
      int end = endOfPart();
      int segment = out.length();
      Escapes.add(in.array, in.from, end, Escapes.PATH, out.add('/'));
      in.from = end;
      more = !in.isEmpty() && isSlash(in.array[in.from]);
      resolveDots(pathStart, segment, more);
    } while (more);
  }

  /** Takes back the last segment if it is "." and the one before too if it is "..". */
  private void resolveDots(int pathStart, int segment, boolean more) {
    byte[] path = out.array();
    int length = out.length() - segment - 1;
    if (length < 1 || length > 2 || path[segment + 1] != '.' || path[segment + length] != '.') {
      return;
    }
    if (length == 2 && segment > pathStart) {
      do {
        segment--;
      } while (path[segment] != '/');
    }
    out.setLength(more ? segment : segment + 1);
  }

  private void tail(char mark, int end, int set) {
    if (!in.isEmpty() && in.array[in.from] == mark) {
      Escapes.add(in.array, in.from + 1, end, set, out.add(mark));
      in.from = end;
    }
  }

  private static boolean isSlash(byte c) {
    return c == '/' || c == '\\';
  }
}
