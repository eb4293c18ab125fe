package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.cli.compare.Comparison;
import org.urlonce.disk.Disk;
import org.urlonce.publish.Targets;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures every method on one file. */
@Command(
    name = "compare",
    sortOptions = false,
    header = "Run every method on a file, each in its own process, and tabulate the results.",
    description = "%nExample:%n  urlonce compare urls.txt -m 256M --chart methods.svg%n")
final class CompareCommand implements Action {
  @Parameters(paramLabel = "FILE", description = "The file to read. It is not changed.")
  Path file = Path.of("");

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Also write the results here, as JSON.")
  @Nullable Path json;

  @Option(names = "--chart", paramLabel = "FILE.svg", description = "Also draw them here.")
  @Nullable Path chart;

  @Mixin ResourceOptions resources = new ResourceOptions();
  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() throws IOException, InterruptedException {
    // This refuses wrong resources before any run.
    resources.applyTo(Job.builder()).input(Input.file(file)).output(Terminal.output()).build();
    if (!Files.isRegularFile(file)) {
      throw new UrlOnceException(
          file
              + (Files.exists(file)
                  ? ": must be a file, since it is read many times"
                  : ": no such file or directory"));
    }
    try (Targets targets = new Targets(new Disk(), false, Listener.SILENT)) {
      OutputStream jsonOut = open(targets, json);
      OutputStream chartOut = open(targets, chart);
      List<String> command =
          new ArrayList<>(List.of(System.getProperty("urlonce.launcher", "urlonce")));
      command.addAll(resources.arguments());
      Consumer<String> starting =
          Terminal.isAt("err") ? name -> Terminal.say("running " + name) : name -> {};
      Comparison comparison = Comparison.measure(command, file, resources.memory(), starting);
      jsonOut.write(comparison.toJson().getBytes(UTF_8));
      chartOut.write(comparison.toChart().getBytes(UTF_8));
      Terminal.print(comparison.toTable());
      targets.prepare();
      targets.commit();
    }
  }

  private OutputStream open(Targets targets, @Nullable Path path) throws IOException {
    if (path != null && Files.exists(path) && Files.isSameFile(path, file)) {
      throw new UsageException(path + ": a report would replace the input");
    }
    return path == null
        ? OutputStream.nullOutputStream()
        : targets.open(Output.file(path)).create("");
  }
}
