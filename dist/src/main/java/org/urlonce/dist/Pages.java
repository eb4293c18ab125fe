package org.urlonce.dist;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.urlonce.cli.Main;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the man page and the shell completion. picocli's own man pages would need Asciidoctor. */
public final class Pages {
  private Pages() {}

  /** Takes the {@code share} directory and the version. */
  public static void main(String[] args) throws IOException {
    CommandLine command = Main.all();
    write(Path.of(args[0], "man", "man1", "urlonce.1"), manPage(command, args[1]));
    write(Path.of(args[0], "bash-completion", "completions", "urlonce"), Completion.of(command));
  }

  private static String manPage(CommandLine command, String version) {
    StringBuilder page = new StringBuilder(".TH URLONCE 1 \"\" \"urlonce " + version + "\"\n");
    page.append(".SH NAME\nurlonce \\- ")
        .append(text(command.getCommandSpec().usageMessage().header()));
    page.append(".SH SYNOPSIS\n")
        .append(text(command.getCommandSpec().usageMessage().customSynopsis()));
    page.append(".SH DESCRIPTION\n");
    addDetails(command.getCommandSpec(), page);
    page.append(".SH COMMANDS\n");
    addSubcommands(command, page);
    page.append(
        ".SH EXIT STATUS\n0 done, 1 failed, 2 wrong usage, 141 the reader closed the pipe, 130 and 143 signalled.\n");
    return page.append(
            ".SH SEE ALSO\n.BR sort (1),\n.BR uniq (1),\n.BR comm (1),\nand the folder docs of the installation.\n")
        .toString();
  }

  private static void addSubcommands(CommandLine parent, StringBuilder page) {
    for (CommandLine command : parent.getSubcommands().values()) {
      CommandSpec spec = command.getCommandSpec();
      page.append(".SS ")
          .append(text(spec.qualifiedName()))
          .append(text(spec.usageMessage().header()));
      addDetails(spec, page);
      addSubcommands(command, page);
    }
  }

  private static void addDetails(CommandSpec command, StringBuilder page) {
    page.append(".nf\n").append(text(command.usageMessage().description())).append(".fi\n");
    for (ArgSpec argument : command.args()) {
      String names =
          argument instanceof OptionSpec option ? String.join(", ", option.names()) + " " : "";
      page.append(".TP\n.B ")
          .append(text(names + (argument.arity().max() > 0 ? argument.paramLabel() : "")))
          .append(text(argument.description()));
    }
  }

  /** Lines in which roff finds no request and no escape. */
  private static String text(String... lines) {
    return String.join("\n", lines)
            .replace("%n", "\n")
            .strip()
            .replace("\\", "\\e")
            .replace("-", "\\-")
            .replace("'", "\\(aq")
            .replaceAll("(?m)^\\.", "\\\\&.")
        + "\n";
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, text);
  }
}
