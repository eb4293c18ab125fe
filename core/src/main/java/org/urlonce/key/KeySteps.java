package org.urlonce.key;

import org.jspecify.annotations.Nullable;
import org.urlonce.By;
import org.urlonce.bytes.Slice;
import org.urlonce.url.Domains;
import org.urlonce.url.Hosts;
import org.urlonce.url.UrlKeys;

/** Makes a key of the values that a format has found, for one thread. */
public final class KeySteps {
  private final UrlKeys urls;
  private final KeyFilter.@Nullable Check filter;
  private final @Nullable By by;
  private final boolean isIdle;
  private final Hosts hosts;
  private final Slice host = new Slice();
  private int writtenLength;

  KeySteps(KeyPlan plan, KeyFilter filter, boolean anyName) {
    this.urls = new UrlKeys(plan.rules());
    this.filter = filter.isEmpty() ? null : filter.new Check();
    this.by = plan.by();
    this.isIdle = !plan.rules().normalize() && filter.isEmpty() && by == null;
    this.hosts = new Hosts(anyName);
  }

  /** Whether every value is its own key. */
  public boolean isIdle() {
    return isIdle;
  }

  /** Whether a record with no key is filtered out. */
  public boolean dropsKeyless() {
    return filter != null && filter.needsKey();
  }

  /**
   * Moves a slice from a key's first value to what that becomes, which lasts until the next call.
   */
  public Found first(Slice value) {
    writtenLength = value.length();
    urls.rewrite(value);
    if (filter != null && !filter.passes(value)) {
      return Found.FILTERED;
    } else if (by == null) {
      return Found.KEY;
    } else if (!hosts.find(value, host)) {
      return Found.NO_HOST;
    }
    value.set(host);
    if (by == By.DOMAIN) {
      Domains.narrow(value, host);
    }
    return Found.KEY;
  }

  /** The same for a further value of a compound key, which only the rules apply to. */
  public void further(Slice value) {
    urls.rewrite(value);
  }

  /** The length that the last first value had. */
  public int writtenLength() {
    return writtenLength;
  }
}
