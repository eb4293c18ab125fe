package org.urlonce.url;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.urlonce.Ignore;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Slice;

/** What must hold for any bytes as a URL. Jazzer calls it, and so does a property test. */
public final class UrlFuzzer {
  private static final UrlKeys[] BY_RULES = new UrlKeys[1 << Ignore.values().length];

  private UrlFuzzer() {}

  /** The first two bytes choose the rules, and the rest is the URL. */
  public static void fuzzerTestOneInput(byte[] data) {
    if (data.length < 2) {
      return;
    }
    Url fast = new Url();
    Url full = new Url();
    Slice url = new Slice().set(data, 2, data.length);
    if (CanonicalCheck.passes(url, fast)) {
      assertThat(new UrlParser(true, true).parse(url, full)).as("%s parses", url).isTrue();
      assertThat(describe(fast)).isEqualTo(describe(full));
    }
    UrlKeys keys = keysFor((data[0] << 8 | (data[1] & 0xFF)) & (BY_RULES.length - 1));
    keys.rewrite(url);
    byte[] key = url.toArray();
    keys.rewrite(url.set(Slice.of(key)));
    if (!url.sameBytes(Slice.of(key))) {
      throw new AssertionError("the key " + Slice.of(key) + " has the key " + url);
    }
    Slice host = new Slice();
    if (new Hosts(false).find(url, host)) {
      Domains.narrow(host, new Slice());
      Slice again = new Slice();
      assertThat(new Hosts(true).find(host, again)).as("%s is a host", host).isTrue();
      Domains.narrow(again, new Slice());
      assertThat(again.toLatin1()).isEqualTo(host.toLatin1());
    }
  }

  private static String describe(Url url) {
    return url.text
        + Arrays.toString(
            IntStream.of(
                    url.schemeEnd,
                    url.hostStart,
                    url.hostEnd,
                    url.pathStart,
                    url.pathEnd,
                    url.queryEnd)
                .map(at -> at - url.text.from)
                .toArray());
  }

  private static UrlKeys keysFor(int bits) {
    if (BY_RULES[bits] == null) {
      Ignore[] chosen =
          BitSet.valueOf(new long[] {bits}).stream()
              .mapToObj(bit -> List.of(Ignore.values()).get(bit))
              .toArray(Ignore[]::new);
      UrlRules rules = UrlRules.NORMALIZE.ignoring(chosen);
      BY_RULES[bits] = new UrlKeys(bits % 3 == 1 ? rules.ignoringParam("b*") : rules);
    }
    return BY_RULES[bits];
  }
}
