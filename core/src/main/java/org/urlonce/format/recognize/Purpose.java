package org.urlonce.format.recognize;

/** What a job does with its records, as far as that decides which files suit it. */
public enum Purpose {
  /** It writes some of them, or their keys. */
  RECORDS,
  /** It writes a report on their keys, or changes a store. */
  KEYS,
  /** The same, and it takes each key apart as a URL. */
  URLS
}
