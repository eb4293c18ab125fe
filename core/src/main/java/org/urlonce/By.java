package org.urlonce;

/** What a key is narrowed to. A URL with no host then has no key. */
public enum By {
  /** The host in lower case and Punycode, with no port and no final dot. */
  HOST,
  /**
   * The registered domain by the Public Suffix List, with its private part. An IP address is its
   * own.
   */
  DOMAIN
}
