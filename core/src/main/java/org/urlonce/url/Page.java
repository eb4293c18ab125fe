package org.urlonce.url;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.urlonce.bytes.Slice;

/** What follows the host in a URL, as {@code --normalize} writes it. For one thread. */
public final class Page {
  private final UrlParser parser = new UrlParser(false, false);
  private final Url url = new Url();
  private final Slice path = new Slice();
  private int port;

  /** Parses a URL in which {@link Hosts} finds a host, and returns this object to describe it. */
  public Page of(Slice text) {
    port = parser.parseAfterHost(text, url);
    path.set(url.text.array, url.pathStart, url.pathEnd);
    while (!path.isEmpty() && path.array[path.to - 1] == '/') {
      path.to--;
    }
    return this;
  }

  /** The port that it names, else that of its scheme, else -1. */
  public int port() {
    return port;
  }

  /** Its path, less any slashes at the end. */
  public Slice path() {
    return path;
  }

  public boolean hasQueryOrFragment() {
    return url.pathEnd < url.text.to;
  }

  /** Its parameters, and its fragment with the hash sign, sorted and each once. */
  public List<String> parameters() {
    Slice part = new Slice();
    String query =
        part.set(url.text.array, Math.min(url.pathEnd + 1, url.queryEnd), url.queryEnd).toLatin1();
    String fragment = part.set(url.text.array, url.queryEnd, url.text.to).toLatin1();
    return Stream.concat(Arrays.stream(query.split("&")), Stream.of(fragment))
        .filter(each -> !each.isEmpty())
        .distinct()
        .sorted()
        .toList();
  }
}
