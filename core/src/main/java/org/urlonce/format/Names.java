package org.urlonce.format;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.settings.Parsing;

/** Finds the column or field that a user means. If none matches, says which names exist. */
public final class Names {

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

  /**
   * The names that a field may stand for: the field itself, and then its alternatives, which are
   * separated by {@code |}.
   */
  public static List<String> alternatives(String field) {
    return field.indexOf('|') < 0
        ? List.of(field)
        : Stream.concat(Stream.of(field), Arrays.stream(field.split("\\|")).map(String::strip))
            .filter(name -> !name.isEmpty())
            .toList();
  }

  /** The first column number among a field's alternatives, or -1 if they are all names. */
  public static int firstNumber(String field) {
    return first(field, Names::number);
  }

  /** Whether some names hold one of a field's alternatives that is no number. */
  public static boolean hold(String field, List<String> names) {
    return alternatives(field).stream()
        .anyMatch(name -> number(name) < 0 && indexOf(name, names) >= 0);
  }

  /**
   * The index of the column that a field names or numbers, or -1. A number past the last column may
   * be a name, such as a year.
   */
  public static int find(String field, List<String> names) {
    return first(field, name -> isWithin(name, names) ? number(name) - 1 : indexOf(name, names));
  }

  /** Like {@link #find(String, List)}, where only some of the columns have numbers. */
  public static int find(String field, List<String> numbered, List<String> names) {
    return first(
        field,
        name -> indexOf(isWithin(name, numbered) ? numbered.get(number(name) - 1) : name, names));
  }

  private static boolean isWithin(String name, List<String> columns) {
    return number(name) >= 1 && number(name) <= columns.size();
  }

  /** The first result that is not negative for one of a field's alternatives, or -1. */
  private static int first(String field, ToIntFunction<String> finder) {
    return alternatives(field).stream()
        .mapToInt(finder)
        .filter(index -> index >= 0)
        .findFirst()
        .orElse(-1);
  }

  /**
   * The columns of a key and then of the job's other fields. A missing one is an error, but a
   * lenient job gets -1 for one outside the key, and so reads the file with no values there.
   *
   * @param names the file's columns, for a message
   * @param finder gives the index of a field's column, or -1
   */
  public static List<Integer> columns(
      String file,
      Parsing parsing,
      List<String> key,
      List<String> names,
      IOFunction<String, Integer> finder)
      throws IOException {
    List<Integer> columns = new ArrayList<>();
    for (String field : parsing.fields().after(key)) {
      int column = finder.apply(field);
      if (column < 0 && (columns.size() < key.size() || !parsing.lenient())) {
        throw noSuchColumn(file, field, names, parsing);
      }
      columns.add(column);
    }
    return List.copyOf(columns);
  }

  /** The index of a name, or -1. Letter case is ignored if there is no exact match. */
  public static int indexOf(String name, List<String> names) {
    return names.contains(name)
        ? names.indexOf(name)
        : names.stream().map(Names::fold).toList().indexOf(fold(name));
  }

  public static UrlOnceException noSuchColumn(
      String file, String name, List<String> names, Parsing parsing) {
    boolean mayBeSeveral =
        parsing.delimiter() == null && names.size() == 1 && !names.get(0).matches("[\\w.]*");
    return new UrlOnceException(
        file
            + ": no column '"
            + name
            + "'"
            + hint(name, "columns", names)
            + (mayBeSeveral ? " (if that is several, give --delimiter)" : ""));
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
  public static String hint(String name, String kind, List<String> names) {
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
