package org.urlonce;

/** Which keys are written, by how often they occur. */
public enum Only {
  ALL,
  ONCE,
  REPEATED
}
