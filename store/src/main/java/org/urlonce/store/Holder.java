package org.urlonce.store;

/**
 * Whether a process keeps a store for good.
 *
 * @param name what other writers' error messages call it, or empty for an ordinary run
 * @param takesChanges whether ordinary runs may hand it their changes
 */
record Holder(String name, boolean takesChanges) {
  static final Holder NONE = new Holder("", false);

  boolean exists() {
    return !name.isEmpty();
  }
}
