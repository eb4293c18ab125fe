package org.urlonce.url;

import java.util.ArrayList;
import java.util.List;
import org.urlonce.Ignore;
import org.urlonce.UrlRules;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** The rules that edit a query. Each takes the query so far, without its question mark. */
final class QueryRules {
  private static final int AMP = 'a' | 'm' << 8 | 'p' << 16 | ';' << 24;

  private final boolean dropAll;
  private final boolean dropValues;
  private final boolean sort;
  private final boolean unescapes;
  private final Bytes unescaped = new Bytes();
  private final NamePatterns tracking;
  private final NamePatterns params;
  private final Bytes filtered = new Bytes();
  private final Bytes sorted = new Bytes();

  QueryRules(UrlRules rules) {
    dropAll = rules.ignored().contains(Ignore.QUERY);
    dropValues = rules.ignored().contains(Ignore.QUERY_VALUES);
    unescapes = rules.ignored().contains(Ignore.AMP);
    sort = rules.ignored().contains(Ignore.PARAM_ORDER);
    List<String> names =
        new ArrayList<>(rules.ignored().contains(Ignore.TRACKING) ? rules.tracking() : List.of());
    names.addAll(rules.ignored().contains(Ignore.SESSION) ? UrlRules.SESSION : List.of());
    tracking = new NamePatterns(names, true);
    params = new NamePatterns(rules.params(), false);
  }

  /** Moves the slice to the edited query, and says whether that differs. */
  boolean apply(Slice query) {
    if (dropAll) {
      query.to = query.from;
      return true;
    }
    boolean changed = unescapes && unescape(query);
    changed |= !(tracking.isEmpty() && params.isEmpty() && !dropValues) && filter(query);
    return (sort && sortByName(query)) || changed;
  }

  /**
   * Takes each "amp;" off the start of a parameter. A URL that was escaped twice has two, and one
   * that lost its first parameter has one in front.
   */
  private boolean unescape(Slice query) {
    if (query.find(';') == query.to) {
      return false;
    }
    unescaped.clear();
    for (int start = query.from, end; start <= query.to; start = end + 1) {
      while (start + Integer.BYTES <= query.to && Words.getInt(query.array, start) == AMP) {
        start += Integer.BYTES;
      }
      end = parameterEnd(query.array, start, query.to);
      unescaped.add(query.array, start, Math.min(end + 1, query.to));
    }
    boolean changed = unescaped.length() < query.length();
    query.set(unescaped);
    return changed;
  }

  /** Drops the ignored parameters and values. Nothing is copied until the first one is dropped. */
  private boolean filter(Slice query) {
    byte[] text = query.array;
    boolean changed = false;
    for (int start = query.from, end; start <= query.to; start = end + 1) {
      int nameEnd = nameEnd(text, start, query.to);
      end = parameterEnd(text, nameEnd, query.to);
      boolean dropped =
          tracking.matches(text, start, nameEnd) || params.matches(text, start, nameEnd);
      int keptEnd = dropValues ? Math.min(nameEnd + 1, end) : end;
      if (!changed && (dropped || keptEnd < end)) {
        changed = true;
        filtered.clear().add(text, query.from, start);
      }
      if (changed && !dropped) {
        filtered.add(text, start, keptEnd).add('&');
      }
    }
    if (changed) {
      query.set(filtered.array(), 0, Math.max(0, filtered.length() - 1));
    }
    return changed;
  }

  /** A stable sort, so that the values of one name keep their order. */
  private boolean sortByName(Slice query) {
    byte[] text = query.array;
    int to = query.to;
    int count = 0;
    boolean inOrder = true;
    for (int start = query.from, previous = start; start <= to; count++) {
      inOrder &= compareNames(text, previous, start, to) <= 0;
      previous = start;
      start = parameterEnd(text, start, to) + 1;
    }
    if (inOrder) {
      return false;
    }
    int[] starts = Heap.ints(count);
    for (int i = 0, start = query.from; i < count; start = parameterEnd(text, start, to) + 1) {
      starts[i++] = start;
    }
    sorted.clear().ensure(query.length() + 1);
    for (int start : mergeSort(starts, text, to)) {
      sorted.add(text, start, parameterEnd(text, start, to)).add('&');
    }
    query.set(sorted.array(), 0, sorted.length() - 1);
    return true;
  }

  /**
   * Sorts offsets by name. The JDK's sort with a comparator needs an object for each element, and a
   * hostile query has millions of parameters.
   */
  private static int[] mergeSort(int[] starts, byte[] text, int to) {
    int[] merged = Heap.ints(starts.length);
    for (int width = 1; width < starts.length; width *= 2) {
      for (int out = 0; out < starts.length; ) {
        int middle = Math.min(out + width, starts.length);
        int end = Math.min(middle + width, starts.length);
        for (int left = out, right = middle; out < end; out++) {
          boolean takeLeft =
              right == end
                  || (left < middle && compareNames(text, starts[left], starts[right], to) <= 0);
          merged[out] = starts[takeLeft ? left++ : right++];
        }
      }
      int[] spare = starts;
      starts = merged;
      merged = spare;
    }
    return starts;
  }

  private static int compareNames(byte[] text, int a, int b, int to) {
    for (; ; a++, b++) {
      int first = endsName(text, a, to) ? -1 : text[a];
      int second = endsName(text, b, to) ? -1 : text[b];
      if (first != second || first < 0) {
        return first - second;
      }
    }
  }

  private static boolean endsName(byte[] text, int at, int to) {
    return at == to || text[at] == '=' || text[at] == '&';
  }

  private static int nameEnd(byte[] text, int at, int to) {
    return Words.find(text, at, to, '=', '&');
  }

  private static int parameterEnd(byte[] text, int at, int to) {
    return Words.find(text, at, to, '&', '&');
  }
}
