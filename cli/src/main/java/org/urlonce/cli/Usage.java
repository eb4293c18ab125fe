package org.urlonce.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/**
 * What {@code --help} prints. A mixin whose name ends in a colon is a group of options with that
 * heading.
 */
final class Usage {
  private static final int WIDTH = 80;
  private static final int NAMES_WIDTH = 26;

  /** The main command's help shows these options first, so that they are on the first screen. */
  private static final List<String> COMMON =
      List.of("--output", "--memory", "--key", "--ignore", "--count");

  private Usage() {}

  /** Makes a command and its subcommands print their help in this layout. */
  static void configure(CommandLine command) {
    command.setUsageHelpWidth(WIDTH);
    command
        .getHelpSectionMap()
        .put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, help -> options(help.commandSpec()));
    command
        .getHelpSectionMap()
        .put(
            UsageMessageSpec.SECTION_KEY_PARAMETER_LIST,
            help -> rows(help.commandSpec().positionalParameters()));
    command.getSubcommands().values().forEach(Usage::configure);
  }

  private static String options(CommandSpec command) {
    StringBuilder text = new StringBuilder();
    List<OptionSpec> rest = new ArrayList<>(command.options());
    if (command.userObject() instanceof RunCommand) {
      text.append(
          group("Common options:", COMMON.stream().map(command::findOption).toList(), rest));
    }
    command
        .mixins()
        .forEach(
            (name, mixin) -> {
              if (name.endsWith(":")) {
                text.append(group(name, mixin.options(), rest));
              }
            });
    return text + (text.isEmpty() ? "\nOptions:\n" : "\nOther options:\n") + rows(rest);
  }

  /**
   * Formats a group of options under a heading. It shows only the options that are still in {@code
   * rest}, and removes them from there, so that no option is shown twice.
   */
  private static String group(String heading, List<OptionSpec> options, List<OptionSpec> rest) {
    List<OptionSpec> shown = options.stream().filter(rest::contains).toList();
    rest.removeAll(shown);
    return "\n" + heading + "\n" + rows(shown);
  }

  private static String rows(List<? extends ArgSpec> arguments) {
    return arguments.stream().map(Usage::row).collect(Collectors.joining());
  }

  /** Lines break only at spaces, so a name such as trailing-slash stays whole. */
  private static String row(ArgSpec argument) {
    String names =
        argument instanceof OptionSpec option
            ? (option.names().length > 1 ? "" : "    ") + String.join(", ", option.names()) + " "
            : "";
    StringBuilder row =
        new StringBuilder(
            ("  " + names + (argument.arity().max() > 0 ? argument.paramLabel() : ""))
                .stripTrailing());
    int lineStart = 0;
    for (String word : String.join(" ", argument.description()).split(" ", -1)) {
      if (row.length() - lineStart + 1 + word.length() >= WIDTH) {
        lineStart = row.append('\n').length();
      }
      row.append(" ".repeat(Math.max(1, NAMES_WIDTH + 2 - (row.length() - lineStart))))
          .append(word);
    }
    return row + "\n";
  }
}
