package org.urlonce.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.urlonce.Ignore;
import org.urlonce.Keep;
import org.urlonce.Size;
import org.urlonce.UsageException;
import picocli.CommandLine;

/** The {@code urlonce} command. */
public final class Main {
  private static final List<String> COMMANDS =
      List.of("survey", "explain", "seen", "generate", "compare");

  private Main() {}

  public static void main(String[] args) {
    // picocli would load the classes of all these types at each start, and no option has one.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    // picocli would also open every jar, to look for Groovy.
    System.setProperty("picocli.disable.closures", "true");
    Signals signals = Signals.interruptThisThread();
    int status = Failures.run(() -> execute(commandFor(args), args));
    signals.exit(status);
  }

  /** The command with all its subcommands. */
  public static CommandLine all() {
    CommandLine command = new CommandLine(new RunCommand());
    command
        .addSubcommand(new SurveyCommand())
        .addSubcommand(new ExplainCommand())
        .addSubcommand(new SeenCommand());
    command.addSubcommand(new GenerateCommand()).addSubcommand(new CompareCommand());
    return configure(command);
  }

  /** Sets how all our commands read their arguments. */
  public static CommandLine configure(CommandLine command) {
    return command
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(false)
        .registerConverter(Path.class, converter(Main::localPath))
        .registerConverter(Size.class, converter(Size::parse))
        .registerConverter(Keep.class, converter(Keep::parse))
        .registerConverter(Ignore.class, converter(Ignore::parse));
  }

  /** Only the first argument can name a subcommand; after it, "seen" is a file like any other. */
  private static CommandLine commandFor(String[] args) {
    String first = args.length > 0 ? args[0] : "";
    if (COMMANDS.contains(first)) {
      return all();
    }
    if (!first.isEmpty()
        && first.chars().allMatch(c -> c >= 'a' && c <= 'z')
        && !Files.exists(Path.of(first))) {
      Optional<String> meant = Suggestions.nearest(first, COMMANDS);
      if (meant.isPresent()) {
        throw new UsageException(
            "'" + first + "' is no file and no command; did you mean " + meant.get() + "?");
      }
    }
    return configure(new CommandLine(new RunCommand()));
  }

  private static void execute(CommandLine command, String[] args) throws Exception {
    CommandLine.ParseResult parsed = command.parseArgs(args);
    if (!printHelpIfRequested(parsed)) {
      List<CommandLine> chosen = parsed.asCommandLineList();
      chosen.get(chosen.size() - 1).<Action>getCommand().run();
    }
  }

  /** Prints the help or the version if the arguments ask for that, and says whether they do. */
  public static boolean printHelpIfRequested(CommandLine.ParseResult parsed) {
    if (parsed.asCommandLineList().stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      Usage.configure(parsed.commandSpec().commandLine());
    }
    return CommandLine.printHelpIfRequested(parsed);
  }

  /** The path of a file on this machine. */
  static Path localPath(String name) {
    Path path = path(name);
    if (name.contains("://") && name.matches("(?s)[A-Za-z][\\w+.-]+://.*")) {
      throw new UsageException(
          name
              + ": this is no file on this machine; run the job with --spark, or mount the store as docs/guide.md shows under \"A bucket\"");
    }
    return path;
  }

  /**
   * Turns an argument into a path, and refuses names that would mislead. An empty name, as an unset
   * variable gives, would mean the current directory. In a name that is not UTF-8, Java has
   * replaced the invalid bytes, so the name would mean another file.
   */
  static Path path(String name) {
    if (name.isEmpty()) {
      throw new UsageException("a file's name is empty");
    } else if (name.indexOf('\uFFFD') >= 0) {
      throw new UsageException(
          name + ": this name is not UTF-8; rename the file, or use the shell's < or >");
    } else if (name.startsWith("http://") || name.startsWith("https://")) {
      throw new UsageException(
          name
              + ": this is a URL, not a file; urlonce fetches nothing, so send URLs to its standard input");
    }
    return Path.of(name);
  }

  private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (UsageException e) {
        throw new CommandLine.TypeConversionException(String.valueOf(e.getMessage()));
      }
    };
  }
}
