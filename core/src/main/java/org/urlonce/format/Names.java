package org.urlonce.format;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;

/** Finds the column or field that a user means. If none matches, says which names exist. */
public final class Names {
  /** The error for a name that no column has. */
  public static final class NoSuchColumn extends UrlOnceException {
    private static final long serialVersionUID = 1;

    private NoSuchColumn(String message) {
      super(message);
    }
  }

  private static final int MOST_SHOWN = 30;

  private Names() {}

  /** A name in the form in which names are compared: trimmed, and in lower case. */
  public static String fold(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** The column number that {@code key} spells, or -1 if it is a name. */
  public static int number(String key) {
    return key.strip().matches("\\d{1,9}") ? Integer.parseInt(key.strip()) : -1;
  }

  /** The index of a name, or -1. Letter case is ignored if there is no exact match. */
  public static int indexOf(String name, List<String> names) {
    return names.contains(name)
        ? names.indexOf(name)
        : names.stream().map(Names::fold).toList().indexOf(fold(name));
  }

  public static UrlOnceException noSuchColumn(
      String file, String name, List<String> names, String more) {
    return new NoSuchColumn(
        file + ": no column '" + name + "'" + hint(name, "columns", names) + more);
  }

  /** The error for records whose key must be a URL, and is not named. */
  public static UsageException needsKey(String file, String kind, List<String> names) {
    return new UsageException(
        file + ": say with --key which " + kind + " holds the URL: " + show(names));
  }

  /** The name that is closest to {@code word}, if they differ by only a typo or two. */
  public static Optional<String> nearest(String word, Collection<String> names) {
    int slips = word.replace("-", "").length() < 6 ? 1 : 2;
    return names.stream()
        .filter(name -> word.length() > 2 && name.length() > 2)
        .filter(name -> Math.abs(name.length() - word.length()) <= slips)
        .filter(name -> distance(fold(word), fold(name)) <= slips)
        .min(Comparator.comparingInt(name -> distance(fold(word), fold(name))));
  }

  /** The end of the message about an unknown name: a suggestion, and the names that exist. */
  static String hint(String name, String kind, List<String> names) {
    Optional<String> meant =
        nearest(name, names)
            .or(
                () ->
                    names.stream()
                        .filter(each -> name.length() > 2 && fold(each).contains(fold(name)))
                        .findFirst());
    return meant.map(near -> " (did you mean '" + near + "'?)").orElse("")
        + "; the "
        + kind
        + " are: "
        + show(names);
  }

  private static String show(List<String> names) {
    String shown = String.join(", ", names.subList(0, Math.min(names.size(), MOST_SHOWN)));
    return names.size() > MOST_SHOWN
        ? shown + " and " + (names.size() - MOST_SHOWN) + " more"
        : shown;
  }

  /** The edit distance: how many letters must be added, dropped, changed or swapped. */
  private static int distance(String a, String b) {
    int[][] costs = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        int cost = i + j;
        if (i > 0 && j > 0) {
          cost =
              Math.min(
                  Math.min(costs[i - 1][j], costs[i][j - 1]) + 1,
                  costs[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
        }
        boolean swapped =
            i > 1
                && j > 1
                && a.charAt(i - 1) == b.charAt(j - 2)
                && a.charAt(i - 2) == b.charAt(j - 1);
        costs[i][j] = swapped ? Math.min(cost, costs[i - 2][j - 2] + 1) : cost;
      }
    }
    return costs[a.length()][b.length()];
  }
}
