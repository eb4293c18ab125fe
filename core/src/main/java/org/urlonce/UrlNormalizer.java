package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.urlonce.bytes.Slice;
import org.urlonce.url.UrlKeys;

/** Gives the key of a URL under some rules. Never throws. Use one for each thread. */
public final class UrlNormalizer {
  private final UrlKeys keys;

  public UrlNormalizer(UrlRules rules) {
    keys = new UrlKeys(rules);
  }

  /** The key of a URL. Text that is no http(s), ws(s) or ftp URL is its own key. */
  public byte[] key(byte[] url) {
    Slice key = Slice.of(url);
    keys.rewrite(key);
    return key.toArray();
  }

  /** The key of a URL's UTF-8 form. */
  public String key(String url) {
    return new String(key(url.getBytes(UTF_8)), UTF_8);
  }
}
