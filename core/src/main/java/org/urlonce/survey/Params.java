package org.urlonce.survey;

import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/** Goes through the parameters of a canonical URL, for one thread. */
final class Params {
  /** The work on a URL grows with the square of their number. */
  private static final int MOST = 64;

  private final int[] starts = new int[MOST + 1];
  private final Slice name = new Slice();
  private final Slice other = new Slice();
  private final Bytes without = new Bytes();

  /** Is shown a name, and the hash of the URL without all parameters of that name. */
  interface Visitor {
    void visit(Slice name, long hashWithout);
  }

  /** Shows each distinct name among the first parameters. */
  void forEach(Slice url, Visitor visitor) {
    int mark = Words.find(url.array, url.from, url.to, '?', '#');
    if (mark == url.to || url.array[mark] == '#') {
      return;
    }
    int end = Words.find(url.array, mark, url.to, '#', '#');
    int count = 0;
    for (starts[0] = mark + 1; count < MOST && starts[count] <= end; count++) {
      starts[count + 1] = Words.find(url.array, starts[count], end, '&', '&') + 1;
    }
    for (int param = 0; param < count; param++) {
      if (!nameOf(url, param, name).isEmpty() && leaveOut(url, param, count)) {
        without.add(url.array, starts[count] - 1, url.to);
        visitor.visit(name, Surveyor.HASH.of(without.array(), 0, without.length()));
      }
    }
  }

  /**
   * Copies the URL up to the end of so many parameters, or returns false if an earlier one has this
   * name.
   */
  private boolean leaveOut(Slice url, int param, int count) {
    int bare = without.clear().add(url.array, url.from, starts[0] - 1).length();
    for (int each = 0; each < count; each++) {
      if (!nameOf(url, each, other).sameBytes(name)) {
        without
            .add(without.length() == bare ? '?' : '&')
            .add(url.array, starts[each], starts[each + 1] - 1);
      } else if (each < param) {
        return false;
      }
    }
    // As under the rules, a query that is left empty loses its question mark.
    without.setLength(without.length() == bare + 1 ? bare : without.length());
    return true;
  }

  private Slice nameOf(Slice url, int param, Slice into) {
    return into.set(
        url.array,
        starts[param],
        Words.find(url.array, starts[param], starts[param + 1] - 1, '=', '='));
  }
}
