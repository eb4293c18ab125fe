package org.urlonce.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.urlonce.Ignore;
import org.urlonce.Size;
import org.urlonce.UsageException;
import picocli.CommandLine;

/** The {@code urlonce} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // picocli would load the classes of all these types at each start, and no option has one.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    Signals signals = Signals.interruptThisThread();
    int status = Failures.run(() -> execute(commandFor(args), args));
    signals.exit(status);
  }

  /** The command with all its subcommands. */
  public static CommandLine all() {
    CommandLine command = new CommandLine(new RunCommand());
    command.addSubcommand(new ExplainCommand()).addSubcommand(new SeenCommand());
    command.addSubcommand(new GenerateCommand()).addSubcommand(new CompareCommand());
    return configure(command);
  }

  /** Sets how all our commands read their arguments. */
  public static CommandLine configure(CommandLine command) {
    return command
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(false)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(24)
        .registerConverter(Path.class, converter(Main::path))
        .registerConverter(Size.class, converter(Size::parse))
        .registerConverter(Ignore.class, converter(Ignore::parse));
  }

  /** Only the first argument can name a subcommand; after it, "seen" is a file like any other. */
  private static CommandLine commandFor(String[] args) {
    boolean named =
        args.length > 0 && Set.of("explain", "seen", "generate", "compare").contains(args[0]);
    return named ? all() : configure(new CommandLine(new RunCommand()));
  }

  private static void execute(CommandLine command, String[] args) throws Exception {
    CommandLine.ParseResult parsed = command.parseArgs(args);
    if (!CommandLine.printHelpIfRequested(parsed)) {
      List<CommandLine> chosen = parsed.asCommandLineList();
      chosen.get(chosen.size() - 1).<Action>getCommand().run();
    }
  }

  /** An empty name, as an unset variable gives, would mean the current directory. */
  static Path path(String name) {
    if (name.isEmpty()) {
      throw new UsageException("a file's name is empty");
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
