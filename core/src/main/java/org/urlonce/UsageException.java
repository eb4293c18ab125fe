package org.urlonce;

/** Settings that make no sense together, or not for these inputs. The message says why. */
public final class UsageException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }
}
