package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;

/** Finds the {@link Content} of an input. In doubt it is text: a list may hold any odd line. */
final class Sniffer {
  private static final int SAMPLE = 4 << 10;

  /** Only white space and JSON that is valid so far are followed further. */
  private static final int LARGEST_SAMPLE = 256 << 10;

  /** Past tar's magic number. */
  private static final int MAGIC_BYTES = 272;

  /**
   * The control bytes that text does use: bell to shift-in, the end-of-file mark of DOS, and
   * escape.
   */
  private static final int TEXT_CONTROLS = 0x1FF << 7 | 1 << 0x1A | 1 << 0x1B;

  /**
   * Compressed data is a tenth other control bytes, of all kinds. A list has few, or of few kinds.
   */
  private static final double BINARY_SHARE = 0.03;

  private static final int BINARY_KINDS = 5;

  private final String name;
  private final Slice sample = new Slice();
  private boolean whole;

  private Sniffer(String name) {
    this.name = name.toLowerCase(Locale.ROOT);
  }

  /** Waits for a pipe only while its first record is not all there, or leaves a doubt. */
  static Content sniff(String name, Lookahead input) throws IOException {
    Sniffer sniffer = new Sniffer(name);
    while (true) {
      sniffer.whole = input.isWhole();
      sniffer.sample.set(input.bytes());
      Content content = sniffer.content();
      if (content != null) {
        return content;
      }
      input.fill(Math.max(SAMPLE, 4 * input.bytes().length()));
    }
  }

  /** Null if more must be read. */
  private @Nullable Content content() {
    byte[] bytes = sample.array;
    int start = new JsonScanner().over(sample).space(0);
    if (start == sample.to) {
      return whole ? Content.EMPTY : sample.to < LARGEST_SAMPLE ? null : Content.TEXT;
    }
    boolean hasLine = Lines.end(bytes, start, sample.to) < sample.to;
    if (!hasLine && !whole && sample.to < SAMPLE) {
      return null;
    }
    // A log that was cut while it was open starts with a run of NULs.
    Content binary = sample.startsWith(new byte[Long.BYTES]) ? null : binary(hasLine);
    if (binary != null) {
      return binary;
    }
    return switch (bytes[start]) {
      case '{', '[' -> sample.startsWith("{\\rtf".getBytes(US_ASCII)) ? Content.RTF : json(start);
      case '<' ->
          Markup.content(
              new String(bytes, start, Math.min(SAMPLE, sample.to - start), ISO_8859_1),
              whole || sample.to >= SAMPLE);
      default -> lines(start);
    };
  }

  private Content lines(int start) {
    String text = new String(sample.array, start, Math.min(SAMPLE, sample.to - start), ISO_8859_1);
    int lineLength = Math.min(text.length(), Lines.end(sample.array, start, sample.to) - start);
    if (Cdxj.starts(text)) {
      return Content.CDXJ;
    } else if (text.lastIndexOf(' ', lineLength) > 0 && Cdx.starts(text.substring(0, lineLength))) {
      return Content.CDX;
    }
    String rest = text.substring(lineLength).stripLeading();
    if (rest.startsWith("<urlset") || rest.startsWith("<sitemapindex")) {
      return Content.COPIED_SITEMAP;
    }
    return secondLineIsObject(start) ? Content.JSON_OBJECTS : Content.TEXT;
  }

  /** A comment or a cut line on top does not make JSON Lines a plain list. */
  private boolean secondLineIsObject(int start) {
    JsonScanner json = new JsonScanner().over(sample);
    int second = json.space(Lines.end(sample.array, start, sample.to));
    return json.peek(second) == '{' && json.peek(second + 1) == '"' && json.value(second) >= 0;
  }

  private @Nullable Content binary(boolean hasLine) {
    int length = Math.min(sample.to, SAMPLE);
    int[] nuls = new int[2];
    int controls = 0;
    int kinds = 0;
    boolean ascii = true;
    for (int at = 0; at < length; at++) {
      byte c = sample.array[at];
      ascii &= c >= 0;
      if (c >= 0 && c < ' ' && (TEXT_CONTROLS >>> c & 1) == 0) {
        controls++;
        kinds |= 1 << c;
        nuls[at & 1] += c == 0 ? 1 : 0;
      }
    }
    boolean clean = ascii && controls == 0;
    // Of the kinds with a magic number, only these can start as clean text.
    Content known =
        clean && "Wf%".indexOf(sample.array[0]) < 0
            ? null
            : Magic.of(sample.array, Math.min(length, MAGIC_BYTES));
    if (known != null || clean) {
      return known;
    } else if (Math.max(nuls[0], nuls[1]) >= Math.max(2, length / 3)
        && Math.min(nuls[0], nuls[1]) <= length / 20) {
      return Content.UTF_16;
    }
    boolean noisy = controls > length * BINARY_SHARE && Integer.bitCount(kinds) >= BINARY_KINDS;
    // These have no magic number, and a small one has too few bytes to count.
    if ((controls > 0 || sample.toString().indexOf('\uFFFD') >= 0)
        && (noisy || length < SAMPLE / 16)) {
      if (name.endsWith(".br")) {
        return Content.BROTLI;
      } else if (name.endsWith(".snappy")) {
        return Content.SNAPPY;
      }
    }
    if (noisy || (controls > length / 2 && length >= MAGIC_BYTES)) {
      return Content.BINARY;
    }
    return hasLine || nuls[0] + nuls[1] < 2
        ? null
        : kinds == 1 ? Content.NUL_SEPARATED : Content.BINARY;
  }

  /** A line that only starts with a bracket is text, and so is one array on each line. */
  private @Nullable Content json(int start) {
    JsonScanner json = new JsonScanner().over(sample);
    boolean object = json.peek(start) == '{';
    int end = json.value(start);
    boolean cut = end == ~sample.to && !whole;
    int lineEnd = Lines.end(sample.array, start, sample.to);
    if ((end >= 0 || cut) && json.space(lineEnd) < (cut ? sample.to : end)) {
      return object ? Content.JSON_DOCUMENT : Content.JSON_ARRAY;
    }
    boolean alone = end >= 0 && json.space(end) == sample.to;
    if (!whole
        && sample.to < LARGEST_SAMPLE
        && (object ? cut && lineEnd < sample.to : cut || alone)) {
      return null;
    } else if (!object) {
      return cut || alone ? Content.JSON_ARRAY : Content.TEXT;
    }
    return end >= 0 || json.peek(json.space(start + 1)) == '"'
        ? Content.JSON_OBJECTS
        : Content.TEXT;
  }

  /** Its patterns are compiled only for a file that is not clean text. */
  private static final class Magic {
    private static final Map<Content, Pattern> PATTERNS =
        Arrays.stream(Content.values())
            .filter(content -> content.magic() != null)
            .collect(
                Collectors.toMap(
                    content -> content,
                    content -> Pattern.compile(String.valueOf(content.magic())),
                    (a, b) -> a,
                    TreeMap::new));

    static @Nullable Content of(byte[] bytes, int length) {
      String hex = HexFormat.of().formatHex(bytes, 0, length);
      return PATTERNS.keySet().stream()
          .filter(content -> requireNonNull(PATTERNS.get(content)).matcher(hex).lookingAt())
          .findFirst()
          .orElse(null);
    }
  }
}
