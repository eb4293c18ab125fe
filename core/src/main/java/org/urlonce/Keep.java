package org.urlonce;

/** Which occurrence of a key survives. It stays at its own place in the input order. */
public enum Keep {
  FIRST,
  LAST
}
