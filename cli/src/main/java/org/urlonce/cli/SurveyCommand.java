package org.urlonce.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Output;
import org.urlonce.Survey;
import org.urlonce.UrlOnce;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Says which rules some data needs. */
@Command(
    name = "survey",
    sortOptions = false,
    header = "Show what each URL rule would merge, the busiest parameters and the largest hosts.",
    description = "%nExample:%n  urlonce survey crawl.csv -k Address --json survey.json%n")
final class SurveyCommand implements Action {
  @Parameters(
      paramLabel = "FILE",
      description = "Files or directories, compressed or not. None, or -, is standard input.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Also write the results here, as JSON.")
  @Nullable Path json;

  @Mixin InputOptions input = new InputOptions();
  @Mixin ResourceOptions resources = new ResourceOptions();
  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() throws IOException {
    JobBuilder job = resources.applyTo(Job.builder());
    input.applyTo(job, files.stream().map(Terminal::input).toList());
    boolean onlyJson = json != null && json.toString().equals("-");
    job.output(
        json == null ? Terminal.nowhere() : onlyJson ? Terminal.output() : Output.file(json));
    Survey survey;
    try (Progress progress = new Progress(Terminal.isAt("err"), Terminal::draw)) {
      survey = UrlOnce.survey(job.listener(progress).build());
    }
    Terminal.print(onlyJson ? "" : new SurveyReport(survey, Terminal.isAt("out")).toString());
  }
}
