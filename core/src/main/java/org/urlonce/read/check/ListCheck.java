package org.urlonce.read.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Slice;
import org.urlonce.key.KeyKind;
import org.urlonce.key.KindHistogram;
import org.urlonce.read.source.Source;
import org.urlonce.settings.Parsing;

/**
 * Refuses a list that cannot match: no input has the list's usual kind of key, and none of the
 * list's other keys has matched. The check goes by the keys that were actually read, and makes no
 * guess about their files.
 *
 * <p>The lists are counted whole. The inputs are counted only until each list is sure to pass,
 * which nearly always is at their first key.
 */
public final class ListCheck implements HistogramSink {
  /** A list with more keys than this of some kind can match such keys, whatever its usual kind. */
  private static final int FEW = 4096;

  private final Parsing parsing;
  private final Listener listener;

  /** The lists, by their marks. */
  private final Map<Long, Side> lists = new LinkedHashMap<>();

  private final Side inputs = new Side();
  private boolean isDone;

  /** The keys of one list, or of all inputs. */
  private static final class Side {
    final KindHistogram histogram = new KindHistogram(0);

    /** For each kind, the first file with such a key. */
    final Map<KeyKind, String> files = new EnumMap<>(KeyKind.class);

    /** For each set of usual kinds, the name and histogram of the first file that has that set. */
    final Map<Integer, Map.Entry<String, KindHistogram>> fileCounts = new TreeMap<>();

    Map.Entry<String, KindHistogram> file = Map.entry("", new KindHistogram(0));

    /**
     * The sorted fingerprints of the list's keys of rare kinds, of which it has at most {@link
     * #FEW} each.
     */
    long[] fingerprints = {};

    boolean hasMatched;

    void add(String name, KindHistogram more) {
      histogram.addAll(more);
      for (int kinds = more.kindsOver(0); kinds != 0; kinds &= kinds - 1) {
        files.putIfAbsent(KindHistogram.first(kinds), name);
      }
      if (!name.equals(file.getKey())) {
        endFile();
        file = Map.entry(name, new KindHistogram(0));
      }
      file.getValue().addAll(more);
    }

    void endFile() {
      fileCounts.putIfAbsent(file.getValue().usualKinds(), file);
    }

    int rareKinds() {
      return KindHistogram.WITH_URLS & ~histogram.kindsOver(FEW);
    }
  }

  /** A check that does nothing unless it {@code applies}. */
  public ListCheck(boolean applies, Parsing parsing, Listener listener) {
    this.parsing = parsing;
    this.listener = listener;
    this.isDone = !applies;
  }

  @Override
  public synchronized @Nullable KindHistogram start(long marks) {
    Side list = lists.get(marks);
    return isDone
        ? null
        : new KindHistogram(list == null ? KindHistogram.WITH_URLS : list.rareKinds());
  }

  @Override
  public synchronized void add(String file, long marks, KindHistogram histogram) {
    if (isDone) {
      return;
    } else if (marks != Source.MAIN) {
      Side list = lists.computeIfAbsent(marks, any -> new Side());
      list.add(file, histogram);
      list.fingerprints = keepRare(list, histogram);
      return;
    }
    inputs.add(file, histogram);
    isDone = true;
    for (Side list : lists.values()) {
      list.endFile();
      list.hasMatched =
          list.hasMatched || (!meetsInputs(list.histogram) && matches(list, histogram));
      isDone &=
          passes(list)
              && list.fileCounts.values().stream().allMatch(each -> meetsInputs(each.getValue()));
    }
  }

  /** Says that the lists with these marks hold a URL, host or path that an input has too. */
  public synchronized void matched(long marks) {
    lists.forEach((own, list) -> list.hasMatched |= (own & marks) != 0);
  }

  /** Whether more of the inputs could change the outcome. */
  public synchronized boolean isOpen() {
    return !isDone;
  }

  /**
   * Once the inputs are counted, fails for a list that cannot match. A lenient job only gets a
   * notice.
   */
  public synchronized void end() throws UrlOnceException {
    boolean wasOpen = !isDone && (inputs.histogram.usualKinds() & KindHistogram.WITH_URLS) != 0;
    isDone = true;
    for (Side list : wasOpen ? lists.values() : List.<Side>of()) {
      if (!passes(list)) {
        String fault = explain(list.files.get(usualKind(list.histogram)), list.histogram);
        if (!parsing.lenient()) {
          throw new UrlOnceException(fault);
        }
        listener.notice(fault);
      } else if (meetsInputs(list.histogram)) {
        // A directory is one list, but a file of it that differs from the rest is worth a notice.
        list.fileCounts.values().stream()
            .filter(file -> !meetsInputs(file.getValue()))
            .forEach(file -> listener.notice(explain(file.getKey(), file.getValue())));
      }
    }
  }

  private boolean passes(Side list) {
    return list.hasMatched
        || meetsInputs(list.histogram)
        || (list.histogram.kindsOver(FEW) & inputKinds()) != 0;
  }

  /** Whether some keys are mostly of a kind that the inputs have, or mostly no URLs at all. */
  private boolean meetsInputs(KindHistogram keys) {
    return (keys.usualKinds() & KindHistogram.WITH_URLS) == 0
        || (keys.usualKinds() & inputKinds()) != 0;
  }

  private int inputKinds() {
    int kinds = inputs.histogram.kindsOver(0) & KindHistogram.WITH_URLS;
    // A cell or field that was named is one value, though it may be a URL with a space in it.
    if (parsing.keys().size() == 1 && (kinds & KindHistogram.bit(KeyKind.TEXT)) != 0) {
      Slice example = Slice.of(inputs.histogram.example(KeyKind.TEXT).getBytes(UTF_8));
      kinds |= KeyKind.ofStart(example) == KeyKind.URL ? KindHistogram.bit(KeyKind.URL) : 0;
    }
    return kinds;
  }

  private static long[] keepRare(Side list, KindHistogram more) {
    int rare = list.rareKinds();
    return LongStream.concat(Arrays.stream(list.fingerprints), more.fingerprints())
        .filter(each -> (KindHistogram.kindsOf(each) & rare) != 0)
        .sorted()
        .toArray();
  }

  private static boolean matches(Side list, KindHistogram keys) {
    return keys.fingerprints().anyMatch(each -> Arrays.binarySearch(list.fingerprints, each) >= 0);
  }

  private static KeyKind usualKind(KindHistogram keys) {
    return KindHistogram.first(keys.usualKinds());
  }

  private String explain(@Nullable String file, KindHistogram keys) {
    KeyKind own = usualKind(keys);
    KeyKind other = usualKind(inputs.histogram);
    return file
        + ": its keys cannot match, since they are "
        + own.plural()
        + ", such as '"
        + keys.example(own)
        + "', and those of "
        + inputs.files.get(other)
        + " are "
        + other.plural()
        + ", such as '"
        + inputs.histogram.example(other)
        + "'; "
        + advice(own, other)
        + ", or give --list-format lines to compare them as they are";
  }

  private static String advice(KeyKind list, KeyKind inputs) {
    if (list == KeyKind.TEXT) {
      return "name the list's column or field with --list-key and --list-format (and --delimiter ' ' if spaces part them),"
          + " take all URLs with --extract, or give a block list to --exclude-hosts";
    } else if (inputs == KeyKind.TEXT) {
      return "name the inputs' column or field with --key and --format, or take all URLs with --extract";
    } else if (list == KeyKind.PATH || inputs == KeyKind.PATH) {
      return "add --ignore host";
    }
    return list == KeyKind.HOST
        ? "use --exclude-hosts or --only-hosts for whole sites, or add --ignore scheme"
        : "add --ignore scheme";
  }
}
