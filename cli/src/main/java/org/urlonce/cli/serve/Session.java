package org.urlonce.cli.serve;

/** What one client has said so far, as far as it matters for its later commands. */
final class Session {
  boolean isAuthenticated;
  int wrongPasswords;
  int protocol = 2;

  /** After a MULTI, which was refused, and before its EXEC. */
  boolean isInTransaction;

  /** Whether it has asked for a removal, which must be on disk before any more is answered. */
  boolean awaitsCommit;

  /** Whether the connection ends after the answers so far. */
  boolean isEnding;

  Session(boolean isAuthenticated) {
    this.isAuthenticated = isAuthenticated;
  }
}
