package org.urlonce.server;

/** What one client has said so far, as far as it matters for its later commands. */
final class Session {
  final long id;
  boolean isAuthenticated;
  int wrongPasswords;
  int protocol = 2;

  /** True between a MULTI, which is refused, and its EXEC or DISCARD. */
  boolean isInTransaction;

  /**
   * Whether the client has asked for a removal, which must be on disk before more answers are sent.
   */
  boolean awaitsCommit;

  /** Whether the connection ends after the answers so far. */
  boolean isEnding;

  Session(long id, boolean isAuthenticated) {
    this.id = id;
    this.isAuthenticated = isAuthenticated;
  }
}
