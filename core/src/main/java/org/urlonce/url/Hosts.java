package org.urlonce.url;

import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** Finds the hosts of URLs, for one thread. */
public final class Hosts {
  /** Below every byte of a label, so that a domain sorts just before its subdomains. */
  private static final int LABEL_END = 1;

  /** The four bytes {@code www.} as {@link Words} reads them. */
  public static final int WWW = 'w' | 'w' << 8 | 'w' << 16 | '.' << 24;

  private final boolean anyName;
  private final UrlParser parser = new UrlParser(false, false);
  private final Url url = new Url();

  /** With {@code anyName}, one word with no dot is a host too, as it is in a list of hosts. */
  public Hosts(boolean anyName) {
    this.anyName = anyName;
  }

  /**
   * Points a slice at a URL's host until the next call, or returns false if it has none. The host
   * is in lower case and Punycode, with no port and no final dot. The scheme may be missing.
   */
  public boolean find(Slice text, Slice host) {
    if (CanonicalCheck.passesUpToPath(text, url)) {
      host.set(text.array, url.hostStart, url.hostEnd);
      return true;
    } else if (!parser.findHost(text, anyName, host)) {
      return false;
    }
    int length = host.length();
    while (!host.isEmpty() && host.array[host.to - 1] == '.') {
      host.to--;
    }
    // The parser takes "1.2.3.4.." for a name. Without its dots it may be an address, or no host.
    return length - host.length() < 2
        ? !host.isEmpty()
        : parser.findHost(Slice.of(host.toArray()), true, host);
  }

  /**
   * Where a host starts without its {@code www.}. What is left must have a dot between two labels:
   * {@code www.com} is not {@code com}.
   */
  public static int afterWww(byte[] text, int start, int end) {
    int lastDot = end - 2;
    while (lastDot > start && text[lastDot] != '.') {
      lastDot--;
    }
    while (start + Integer.BYTES < lastDot && Words.getInt(text, start) == WWW) {
      start += Integer.BYTES;
    }
    return start;
  }

  /** Whether a host that {@link #find} gave is an IP address. */
  public static boolean isAddress(Slice host) {
    int at = host.to - 1;
    while (at >= host.from && host.array[at] >= '0' && host.array[at] <= '9') {
      at--;
    }
    return host.array[host.from] == '['
        || (at < host.to - 1 && at >= host.from && host.array[at] == '.');
  }

  /** Adds a host's labels from the right, which is what it sorts by. */
  public static void addReversed(Slice host, Bytes out) {
    for (int end = host.to; end > host.from; ) {
      int label = labelStart(host, end);
      out.add(host.array, label, end).add(LABEL_END);
      end = label - 1;
    }
  }

  /** Where the label that ends here starts. */
  public static int labelStart(Slice host, int end) {
    while (end > host.from && host.array[end - 1] != '.') {
      end--;
    }
    return end;
  }
}
