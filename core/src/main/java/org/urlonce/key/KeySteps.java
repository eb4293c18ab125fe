package org.urlonce.key;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.urlonce.By;
import org.urlonce.Ignore;
import org.urlonce.Reason;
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
  private final boolean ignoresWww;
  private final Hosts hosts;
  private final Slice host = new Slice();
  private int writtenLength;
  private boolean failsCondition;
  private @Nullable Reason againstKey;
  private boolean lacksHosts;

  KeySteps(KeyPlan plan, KeyFilter filter, boolean anyName) {
    this.lacksHosts = plan.needsSomeHost() && !anyName;
    this.urls = new UrlKeys(plan.rules());
    this.ignoresWww = plan.rules().ignored().contains(Ignore.WWW);
    this.filter = filter.isEmpty() ? null : filter.new Check(ignoresWww);
    this.by = plan.by();
    this.isIdle = !plan.rules().normalize() && filter.isEmpty() && by == null;
    this.hosts = new Hosts(anyName);
  }

  /** Whether every value is its own key. */
  public boolean isIdle() {
    return isIdle;
  }

  /** Whether records are filtered. In a later read they are not, since they have passed. */
  public boolean filters() {
    return filter != null;
  }

  /** Whether a field's text holds a match of the pattern of a condition. */
  public boolean matches(int condition, Slice field) {
    return requireNonNull(filter).matches(condition, field);
  }

  /** Says whether the current record meets all conditions on its fields. */
  public void meetsConditions(boolean meets) {
    failsCondition = !meets;
  }

  /**
   * Why the current record is filtered out, given how far its key has got, or null if it is not.
   */
  public @Nullable Reason reasonToDrop(Found found) {
    if (found == Found.NOTHING) {
      return Reason.DUPLICATE;
    } else if (filter == null || failsCondition) {
      return failsCondition ? Reason.WHERE : null;
    }
    return found.compareTo(Found.FILTERED) < 0 ? filter.againstKeyless() : againstKey;
  }

  /**
   * Makes a key of its first or only value, and points the slice at the result. The result is valid
   * until the next call.
   */
  public Found first(Slice value) {
    return first(value, false);
  }

  /** Like {@link #first(Slice)}, for a whole line, in which a tab ends the URL. */
  public Found ofLine(Slice line) {
    return first(line, true);
  }

  /** Rewrites a later value of a compound key. Only the URL rules apply to such a value. */
  public void further(Slice value) {
    urls.rewrite(value);
  }

  /** Whether some value must have a host, and none has had one so far. */
  public boolean lacksHosts() {
    return lacksHosts;
  }

  /** The length of the last value given to {@link #first(Slice)} or {@link #ofLine}, as written. */
  public int writtenLength() {
    return writtenLength;
  }

  /**
   * Block lists are checked before the URL rules, which may remove the very part that is blocked.
   */
  private Found first(Slice value, boolean isLine) {
    writtenLength = value.length();
    lacksHosts = lacksHosts && !hosts.find(value, host);
    boolean isBlocked = filter != null && filter.blocks(value);
    urls.rewrite(value, isLine);
    againstKey = isBlocked ? Reason.HOSTS : filter == null ? null : filter.against(value);
    if (againstKey != null) {
      return Found.FILTERED;
    }
    return by == null ? Found.KEY : narrow(value);
  }

  private Found narrow(Slice value) {
    if (!hosts.find(value, host)) {
      return Found.NO_HOST;
    }
    value.set(host);
    if (ignoresWww) {
      // The rules leave www. on a bare host name, and on a URL with no scheme.
      value.from = Hosts.afterWww(value.array, value.from, value.to);
    }
    if (by == By.DOMAIN) {
      Domains.narrow(value, host);
    }
    return Found.KEY;
  }
}
