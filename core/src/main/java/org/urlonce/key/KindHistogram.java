package org.urlonce.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;

/** Counts the keys of each {@link KeyKind}. A set of kinds is an int with a bit for each kind. */
@SuppressWarnings("EnumOrdinal") // Arrays, as a map would be too slow for every key.
public final class KindHistogram implements Serializable {
  /** The kinds whose keys hold a URL, a host or a path. */
  public static final int WITH_URLS = bit(KeyKind.OTHER) - 1;

  private static final long serialVersionUID = 1;
  private static final KeyKind[] KINDS = KeyKind.values();
  private static final int LONGEST_EXAMPLE = 100;

  /** The low bits of a fingerprint, which hold its kind. */
  private static final int KIND_MASK = 7;

  private static final KeyHash HASH = KeyHash.random();

  private final long[] counts = new long[KINDS.length];
  private final String[] examples = new String[KINDS.length];
  private final int fingerprinted;
  private long[] fingerprints = {};
  private int size;

  /**
   * A histogram that also keeps a fingerprint of each key whose kind is in {@code fingerprinted}.
   */
  public KindHistogram(int fingerprinted) {
    this.fingerprinted = fingerprinted;
  }

  public static int bit(KeyKind kind) {
    return 1 << kind.ordinal();
  }

  /** The kind of a key as a set, which is empty for a comment. */
  public static int kindsOf(Slice key) {
    return key.isEmpty() || key.array[key.from] == '#' ? 0 : bit(KeyKind.of(key));
  }

  /** The first kind in a set of kinds. */
  public static KeyKind first(int kinds) {
    return KINDS[Integer.numberOfTrailingZeros(kinds)];
  }

  /** The kind of a fingerprint as a set. */
  public static int kindsOf(long fingerprint) {
    return 1 << (fingerprint & KIND_MASK);
  }

  public void add(Slice key) {
    int kinds = kindsOf(key);
    int kind = Integer.numberOfTrailingZeros(kinds);
    if (kinds != 0 && counts[kind]++ == 0) {
      examples[kind] =
          new String(key.array, key.from, Math.min(key.length(), LONGEST_EXAMPLE), UTF_8)
              + (key.length() > LONGEST_EXAMPLE ? "..." : "");
    }
    if ((kinds & fingerprinted) != 0) {
      fingerprints =
          size < fingerprints.length ? fingerprints : Arrays.copyOf(fingerprints, 2 * size + 16);
      fingerprints[size++] = (HASH.of(key) & ~KIND_MASK) | kind;
    }
  }

  /** Adds the counts of some later keys, but not their fingerprints. */
  public void addAll(KindHistogram later) {
    for (int kind = 0; kind < counts.length; kind++) {
      examples[kind] = counts[kind] > 0 ? examples[kind] : later.examples[kind];
      counts[kind] += later.counts[kind];
    }
  }

  /** The set of kinds that have more than {@code count} keys. */
  public int kindsOver(long count) {
    int kinds = 0;
    for (KeyKind kind : KINDS) {
      kinds |= counts[kind.ordinal()] > count ? bit(kind) : 0;
    }
    return kinds;
  }

  /**
   * The commonest kind, as a set. The set has several kinds in a tie, and is empty with no keys.
   */
  public int usualKinds() {
    return kindsOver(Math.max(0, Arrays.stream(counts).max().orElseThrow() - 1));
  }

  /** The first key that was counted for a kind. The kind must have at least one key. */
  public String example(KeyKind kind) {
    return examples[kind.ordinal()];
  }

  public LongStream fingerprints() {
    return Arrays.stream(fingerprints, 0, size);
  }
}
