package org.urlonce.spark;

import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.cli.Main;
import org.urlonce.cli.RunCommand;
import org.urlonce.cli.SparkOptions;
import org.urlonce.cli.Terminal;
import picocli.CommandLine;

/** The command line. It is what travels to the tasks, each of which makes the job from it again. */
record Arguments(List<String> words) implements Serializable {
  boolean printHelpIfRequested() {
    return Main.printHelpIfRequested(parse());
  }

  /** The job, with each input as a stream that has only a name: Java's paths would mangle a URI. */
  Job job() {
    CommandLine.ParseResult options = parse();
    SparkOptions.check(options);
    RunCommand command = options.commandSpec().commandLine().getCommand();
    return command.job(name -> Input.stream(name, InputStream.nullInputStream())).build();
  }

  /** An option's value as it was typed. */
  Optional<String> typed(String option) {
    return Optional.ofNullable(parse().matchedOption(option))
        .map(matched -> matched.originalStringValues().get(0));
  }

  boolean talks() {
    return Terminal.isAt("err") && !parse().hasMatchedOption("--quiet");
  }

  private CommandLine.ParseResult parse() {
    return Main.configure(new CommandLine(new RunCommand()))
        .parseArgs(words.toArray(new String[0]));
  }
}
