package org.urlonce.key;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.urlonce.By;
import org.urlonce.Keep;
import org.urlonce.UrlRules;

/**
 * How a job makes a key of a value. All threads share it.
 *
 * @param rules when two URLs are the same
 * @param filter which keys are looked at
 * @param by what a key is narrowed to, or null
 * @param keep what ranks a record
 * @param sums how many fields are added up
 * @param isCompound whether a key has several parts
 * @param needsSomeHost whether it is an error if no key has a host
 */
public record KeyPlan(
    UrlRules rules,
    KeyFilter filter,
    @Nullable By by,
    Keep keep,
    int sums,
    boolean isCompound,
    boolean needsSomeHost)
    implements Serializable {
  /** Each value is its own key. */
  public static final KeyPlan AS_WRITTEN =
      new KeyPlan(UrlRules.BYTES, KeyFilter.NONE, null, Keep.FIRST, 0, false, false);

  /** One thread's steps for an input's records, when they are first read. */
  public KeySteps forInput() {
    return new KeySteps(this, filter, false);
  }

  /** Like {@link #forInput}, for records that are known to pass the filter. */
  public KeySteps forPassed() {
    return new KeySteps(this, KeyFilter.NONE, false);
  }

  /** One thread's steps for a list, which is not filtered and may hold hosts as we print them. */
  public KeySteps forList() {
    return new KeySteps(this, KeyFilter.NONE, true);
  }
}
