package org.urlonce.dist;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The completion for bash. picocli's own offers no files, and mixes up the values of options whose
 * labels are the same.
 */
final class Completion {
  /**
   * Bash offers file names where the function offers nothing, unless the function turns that off.
   */
  private static final String SCRIPT =
      """
      # Completion of urlonce for bash. In zsh, run bashcompinit first.

      # Offers the words that start as the current one does, or as its part after the last comma.
      _urlonce_offer() {
        local before=
        [[ $word == *,* ]] && before=${word%%,*},
        COMPREPLY=($(compgen -P "$before" -W "$*" -- "${word##*,}"))
      }

      _urlonce_only() {
        compopt +o default 2>/dev/null
        _urlonce_offer "$@"
      }

      _urlonce() {
        local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
        local before="${COMP_WORDS[*]:1:COMP_CWORD-1} "
        COMPREPLY=()
        # Bash makes three words of --option=value.
        if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
        case $before in
      %s  esac
      }

      complete -o default -F _urlonce urlonce
      """;

  private Completion() {}

  static String of(CommandLine command) {
    StringBuilder cases = new StringBuilder();
    addCase(command.getCommandSpec(), "", cases);
    return SCRIPT.formatted(cases);
  }

  /** The longest command comes first, since the first case that matches is taken. */
  private static void addCase(CommandSpec command, String words, StringBuilder cases) {
    command
        .subcommands()
        .forEach((name, sub) -> addCase(sub.getCommandSpec(), words + name + " ", cases));
    cases.append("    '").append(words).append("'*)\n      case $previous in\n");
    for (OptionSpec option : command.options()) {
      if (option.arity().max() > 0) {
        cases
            .append("        ")
            .append(String.join(" | ", option.names()))
            .append(") ")
            .append(valuesOf(option))
            .append("return ;;\n");
      }
    }
    cases
        .append("      esac\n      [[ $word == -* ]] && _urlonce_only ")
        .append(String.join(" ", command.optionsMap().keySet()))
        .append('\n');
    if (!command.subcommands().isEmpty()) {
      String files =
          command.positionalParameters().isEmpty()
              ? ""
              : " && { compopt -o filenames 2>/dev/null; while IFS= read -r file; do COMPREPLY+=(\"$file\"); done < <(compgen -f -- \"$word\"); }";
      cases
          .append("      local file; [[ $word != -* && $before == '")
          .append(words.isEmpty() ? " " : words)
          .append("' ]] && _urlonce_offer ")
          .append(String.join(" ", command.subcommands().keySet()))
          .append(" && ((${#COMPREPLY[@]}))")
          .append(files)
          .append('\n');
    }
    cases.append("      return 0 ;;\n");
  }

  private static String valuesOf(OptionSpec option) {
    String label = option.paramLabel();
    if (label.startsWith("FILE")) {
      return "";
    } else if (label.equals("DIR")) {
      return "compopt +o default -o dirnames 2>/dev/null; ";
    }
    Iterable<String> values =
        label.contains("|")
            ? List.of(label.split("\\|", -1))
            : requireNonNullElse(option.completionCandidates(), List.of());
    return "_urlonce_only " + String.join(" ", values) + "; ";
  }
}
