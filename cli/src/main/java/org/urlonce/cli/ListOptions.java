package org.urlonce.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.text.Collator;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.urlonce.UsageException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** The options that each take one file, which is read beside the inputs. */
final class ListOptions {
  static final List<String> NAMES =
      List.of("--exclude", "--intersect", "--exclude-hosts", "--only-hosts");

  private ListOptions() {}

  /**
   * Refuses a pattern such as {@code --exclude old/*}, which the shell expands so that the first
   * file is the list and the other files become inputs. The sign of this mistake is an input that
   * comes right after the list and lies in the same folder, together with one of these: another
   * input came earlier, another input lies in a different folder, or the list and the inputs are
   * all the files of that folder while a pipe on standard input would go unread.
   */
  static void checkOneFileEach(ParseResult parsed) {
    List<String> inputs = parsed.matchedPositionalValue(0, List.of());
    List<ArgSpec> given = parsed.matchedArgs();
    for (int at = 1; at < given.size(); at++) {
      List<ArgSpec> before = given.subList(0, at - 1);
      if (given.get(at).isPositional()
          && given.get(at - 1) instanceof OptionSpec option
          && NAMES.contains(option.longestName())) {
        int index = (int) before.stream().filter(ArgSpec::isPositional).count();
        String input = inputs.get(index);
        String list = option.stringValues().get(Collections.frequency(before, option));
        String folder = folderOf(list);
        boolean isApart =
            index > 0
                || (!folder.isEmpty()
                    && inputs.stream().anyMatch(other -> !folderOf(other).equals(folder)));
        if ((isApart || leavesPipeUnread(list, inputs))
            && !input.equals("-")
            && folderOf(input).equals(folder)) {
          throw new UsageException(
              option.longestName()
                  + " takes one file or directory, so "
                  + input
                  + " would be an input; repeat the option for each file, or put all inputs before it");
        }
      }
    }
  }

  private static boolean leavesPipeUnread(String list, List<String> inputs) {
    String folder = folderOf(list);
    if (folder.isEmpty() || !Terminal.isPipedInto()) {
      return false;
    }
    List<String> named = Stream.concat(Stream.of(list), inputs.stream()).toList();
    List<String> all =
        Arrays.stream(requireNonNullElse(new File(folder).list(), new String[0]))
            .filter(name -> !name.startsWith("."))
            .map(folder::concat)
            .sorted()
            .toList();
    // A shell sorts names by its locale, which may ignore letter case and punctuation.
    return named.equals(all)
        || (named.stream().sorted().toList().equals(all)
            && isSorted(
                named.stream().map(name -> name.replaceAll("[^\\p{L}\\p{N}]", "")).toList()));
  }

  private static boolean isSorted(List<String> names) {
    return names.equals(names.stream().sorted(Collator.getInstance(Locale.ROOT)).toList());
  }

  private static String folderOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }
}
