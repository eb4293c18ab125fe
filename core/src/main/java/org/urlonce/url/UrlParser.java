package org.urlonce.url;

import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** The URL Standard's parser and serialiser, for absolute URLs of the schemes in {@link Scheme}. */
final class UrlParser {
  private static final int LARGEST_PORT = 65535;

  private final HostParser hosts = new HostParser();
  private final Bytes withoutBreaks = new Bytes();
  private final Bytes out = new Bytes();
  private final Slice in = new Slice();

  /** Describes the canonical form in {@code url}, valid until the next call, or returns false. */
  boolean parse(Slice text, Url url) {
    clean(text);
    Scheme scheme = Scheme.of(in);
    if (scheme == null) {
      return false;
    }
    out.clear().ensure(in.length());
    scheme.text.chars().forEach(out::add);
    url.schemeEnd = out.length();
    out.add(':').add('/').add('/');
    in.from += scheme.text.length() + 1;
    while (!in.isEmpty() && isSlash(in.array[in.from])) {
      in.from++;
    }
    if (!authority(scheme, url)) {
      return false;
    }
    url.pathStart = out.length();
    path(url.pathStart);
    url.pathEnd = out.length();
    tail('?', in.find('#'), Escapes.QUERY);
    url.queryEnd = out.length();
    tail('#', in.to, Escapes.FRAGMENT);
    url.text.set(out);
    return true;
  }

  /** Drops controls and spaces at the ends, and tabs and line breaks anywhere. */
  private void clean(Slice text) {
    in.set(text);
    while (!in.isEmpty() && (in.array[in.from] & 0xFF) <= ' ') {
      in.from++;
    }
    while (!in.isEmpty() && (in.array[in.to - 1] & 0xFF) <= ' ') {
      in.to--;
    }
    if (firstOf("\t\n\r") < in.to) {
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
    int end = firstOf("/\\?#");
    int hostStart = end;
    while (hostStart > in.from && in.array[hostStart - 1] != '@') {
      hostStart--;
    }
    if (hostStart > in.from) {
      credentials(hostStart - 1);
    }
    int hostEnd = hostStart;
    for (boolean bracketed = false;
        hostEnd < end && (bracketed || in.array[hostEnd] != ':');
        hostEnd++) {
      bracketed = in.array[hostEnd] == '[' || (bracketed && in.array[hostEnd] != ']');
    }
    url.hostStart = out.length();
    if (!hosts.parse(in.array, hostStart, hostEnd, out)) {
      return false;
    }
    url.hostEnd = out.length();
    in.from = end;
    return port(scheme, hostEnd + 1, end);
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

  private boolean port(Scheme scheme, int from, int to) {
    int port = 0;
    for (int at = from; at < to; at++) {
      int digit = in.array[at] - '0';
      port = port * 10 + digit;
      if (digit < 0 || digit > 9 || port > LARGEST_PORT) {
        return false;
      }
    }
    if (from < to && port != scheme.defaultPort) {
      out.add(':').addDecimal(port);
    }
    return true;
  }

  private void path(int pathStart) {
    boolean more;
    do {
      if (!in.isEmpty() && isSlash(in.array[in.from])) {
        in.from++;
      }
      int end = firstOf("/\\?#");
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

  private int firstOf(String characters) {
    int at = in.from;
    while (at < in.to && characters.indexOf(in.array[at] & 0xFF) < 0) {
      at++;
    }
    return at;
  }

  private static boolean isSlash(byte c) {
    return c == '/' || c == '\\';
  }
}
