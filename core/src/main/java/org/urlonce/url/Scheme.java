package org.urlonce.url;

import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/** The schemes whose URLs we know. */
enum Scheme {
  HTTPS("https", 443),
  HTTP("http", 80),
  WSS("wss", 443),
  WS("ws", 80),
  FTP("ftp", 21);

  private static final Scheme[] ALL = values();

  final String text;
  final int defaultPort;

  Scheme(String text, int defaultPort) {
    this.text = text;
    this.defaultPort = defaultPort;
  }

  /** The scheme that the text starts with, in any letter case and with its colon. */
  static @Nullable Scheme of(Slice url) {
    for (Scheme scheme : ALL) {
      int length = scheme.text.length();
      int same = 0;
      while (same < length
          && same < url.length()
          && (url.array[url.from + same] | 0x20) == scheme.text.charAt(same)) {
        same++;
      }
      if (same == length && length < url.length() && url.array[url.from + length] == ':') {
        return scheme;
      }
    }
    return null;
  }
}
