package org.urlonce.cli;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Guesses what a mistyped option or command was meant to be. */
final class Suggestions {
  private Suggestions() {}

  /** The message for arguments that a command does not know. */
  static String explain(CommandLine.UnmatchedArgumentException failure) {
    CommandSpec command = failure.getCommandLine().getCommandSpec();
    Set<String> known = new TreeSet<>(command.optionsMap().keySet());
    known.addAll(command.subcommands().keySet());
    return failure.getUnmatched().stream()
        .limit(1)
        .map(word -> word.replaceFirst("=.*", ""))
        .flatMap(
            word ->
                nearest(word, known)
                    .map(meant -> "'" + word + "' is not known; did you mean " + meant + "?")
                    .stream())
        .findFirst()
        .orElse(failure.getMessage() + "; see --help");
  }

  /** The name that a word is the start of, or differs from by a slip or two. */
  static Optional<String> nearest(String word, Collection<String> names) {
    int slips = word.replace("-", "").length() < 6 ? 1 : 2;
    return names.stream()
        .filter(name -> word.length() > 2 && name.length() > 2)
        .filter(
            name ->
                distance(word, name) <= slips || (word.startsWith("--") && name.startsWith(word)))
        .min(Comparator.comparingInt(name -> distance(word, name)));
  }

  /** How many letters must be added, dropped, changed or swapped. */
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
