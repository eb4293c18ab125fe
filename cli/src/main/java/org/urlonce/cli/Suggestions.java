package org.urlonce.cli;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.urlonce.format.Names;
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

  /**
   * The name that differs from a word by a typo or two, or else the shortest long option that
   * starts with the word.
   */
  static Optional<String> nearest(String word, Collection<String> names) {
    return Names.nearest(word, names)
        .or(
            () ->
                names.stream()
                    .filter(
                        name -> word.length() > 2 && word.startsWith("--") && name.startsWith(word))
                    .min(Comparator.comparingInt(String::length)));
  }
}
