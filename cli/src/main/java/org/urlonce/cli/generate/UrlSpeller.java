package org.urlonce.cli.generate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.urlonce.bytes.Bytes;

/**
 * Spells a crawl-like URL for each number. The number is part of the URL, so distinct numbers give
 * distinct URLs. The order of the random draws is the format: published checksums depend on it.
 */
final class UrlSpeller {
  private static final int HOSTS = 2_000_000;
  private static final int WORDS = 50_000;
  private static final double LOG_HOSTS = StrictMath.log(HOSTS + 1.0);
  private static final double LOG_WORDS = StrictMath.log(WORDS + 1.0);
  private static final byte[][] SCHEMES = ascii("http://", "https://");
  private static final byte[][] PREFIXES = ascii("www.", "");
  private static final byte[][] SUFFIXES =
      ascii(".com", ".com", ".com", ".org", ".net", ".de", ".cn", ".co.uk");
  private static final byte[][] ENDINGS = ascii("", "", "/", ".html", ".html", ".php");

  private final long seed;
  private final byte[][] words = new byte[WORDS][];

  UrlSpeller(long seed) {
    this.seed = seed;
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = 0; i < WORDS; i++) {
      words[i] = new byte[random.nextInt(3, 11)];
      for (int at = 0; at < words[i].length; at++) {
        String letters = at % 2 == 0 ? "bcdfghklmnnprrssttvw" : "aaeeeiioou";
        words[i][at] = (byte) letters.charAt(random.nextInt(letters.length()));
      }
    }
  }

  /** Draws a rank r below a bound with a weight of about 1/r, given the logarithm of bound + 1. */
  static long zipf(SplittableRandom random, long bound, double logarithm) {
    return Math.min(bound - 1, (long) StrictMath.exp(random.nextDouble() * logarithm) - 1);
  }

  void addLine(long number, Bytes out) {
    SplittableRandom page =
        new SplittableRandom(seed * 0x2545F4914F6CDD1DL + number * 0xD1342543DE82EF95L);
    SplittableRandom site =
        new SplittableRandom(seed + zipf(page, HOSTS, LOG_HOSTS) * 0xDA942042E4DD58B5L);
    out.add(SCHEMES[site.nextInt(8) == 0 ? 0 : 1])
        .add(PREFIXES[site.nextBoolean() ? 0 : 1])
        .add(words[site.nextInt(WORDS)]);
    if (site.nextBoolean()) {
      out.add(words[site.nextInt(WORDS)]);
    }
    out.add(SUFFIXES[site.nextInt(SUFFIXES.length)]).add('/');
    for (int folders = page.nextInt(4); folders > 0; folders--) {
      out.add(word(page)).add('/');
    }
    for (int slug = page.nextInt(6); slug > 0; slug--) {
      out.add(word(page)).add('-');
    }
    addBase36(number * 0x9E3779B1L & 0xF_FFFF_FFFFL, out);
    addQuery(page, out.add(ENDINGS[site.nextInt(ENDINGS.length)]));
    out.add('\n');
  }

  /** One URL in four has a query, and one in 800 a very long one. */
  private void addQuery(SplittableRandom page, Bytes out) {
    int parameters = page.nextInt(4) > 0 ? 0 : page.nextInt(200) > 0 ? page.nextInt(1, 5) : 60;
    for (int i = 0; i < parameters; i++) {
      out.add(i == 0 ? '?' : '&').add(word(page)).add('=');
      if (page.nextBoolean()) {
        out.add(word(page));
      } else {
        out.addDecimal(page.nextInt(1_000_000));
      }
    }
  }

  private byte[] word(SplittableRandom page) {
    return words[(int) zipf(page, WORDS, LOG_WORDS)];
  }

  private static void addBase36(long value, Bytes out) {
    if (value >= 36) {
      addBase36(value / 36, out);
    }
    out.add("0123456789abcdefghijklmnopqrstuvwxyz".charAt((int) (value % 36)));
  }

  private static byte[][] ascii(String... texts) {
    return Arrays.stream(texts).map(text -> text.getBytes(US_ASCII)).toArray(byte[][]::new);
  }
}
