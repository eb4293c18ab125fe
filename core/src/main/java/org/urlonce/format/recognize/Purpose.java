package org.urlonce.format.recognize;

/** What a job does with its records, as far as that decides which files suit it. */
public enum Purpose {
  /** The job writes some of its records, or their keys. */
  RECORDS,
  /** The job writes a report on the keys, or changes a store. */
  KEYS,
  /** Like {@link #KEYS}, and the job also parses each key as a URL. */
  URLS
}
