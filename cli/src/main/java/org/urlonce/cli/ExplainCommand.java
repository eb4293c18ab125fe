package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.urlonce.Ignore;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UrlNormalizer;
import org.urlonce.UrlOnce;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Shows how URLs become keys. */
@Command(
    name = "explain",
    sortOptions = false,
    header = "Show each URL's key, the rules that changed it, and which URLs merge.",
    description =
        "%nExample:%n  urlonce explain --ignore tracking 'https://a.com/?utm_source=x' HTTPS://a.com%n")
final class ExplainCommand implements Action {
  private static final int MOST_BYTES = 1 << 20;

  @Parameters(
      paramLabel = "URL",
      description = "The URLs to compare. None, or -, is standard input.")
  List<String> urls = new ArrayList<>();

  @Mixin RuleOptions options = new RuleOptions();
  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() throws IOException {
    List<String> all = new ArrayList<>();
    for (String url : urls.isEmpty() ? List.of("-") : urls) {
      all.addAll(url.equals("-") ? readLines() : List.of(url));
    }
    Terminal.print(explain(all, requireNonNullElse(options.rules(), UrlRules.BYTES)));
  }

  /** The distinct lines of standard input, read as any other run would read them. */
  private static List<String> readLines() throws IOException {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    OutputStream bounded =
        new ThresholdingOutputStream(
            MOST_BYTES,
            tooMany -> {
              throw new UrlOnceException(
                  "explain is for a few URLs, up to "
                      + new Size(MOST_BYTES)
                      + "; --print-key gives the keys of any number");
            },
            stream -> lines);
    UrlOnce.run(
        Job.builder()
            .input(Terminal.input("-"))
            .output(Output.stream("explain", bounded))
            .memory(Size.mebibytes(64))
            .build());
    return lines.toString(UTF_8).lines().toList();
  }

  static String explain(List<String> urls, UrlRules rules) {
    StringBuilder report = new StringBuilder();
    Map<String, List<Integer>> groups = new LinkedHashMap<>();
    for (int number = 1; number <= urls.size(); number++) {
      String key = urls.get(number - 1).replaceAll("^[ \t]+|[ \t]+$", "");
      line(report, number + ". " + key);
      // As in an input line, the rules apply only to the text before the first tab.
      String url = key.split("\t", 2)[0];
      String rest = key.substring(url.length());
      for (Map.Entry<String, UrlRules> step : steps(rules).entrySet()) {
        String next = new UrlNormalizer(step.getValue()).key(url) + rest;
        if (!next.equals(key)) {
          line(report, "   " + step.getKey() + " gives " + next);
        }
        key = next;
      }
      line(
          report,
          "   key: "
              + key
              + (rules.normalize() && !isUrl(url, rules)
                  ? " (no valid http, https, ws, wss or ftp URL and no path, so its own key)"
                  : ""));
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(number);
    }
    if (urls.size() > 1) {
      line(report, "");
      groups.forEach(
          (key, numbers) ->
              line(report, (numbers.size() > 1 ? "merge " : "distinct ") + numbers + ": " + key));
    }
    return report.toString();
  }

  /** The steps to show, by name. Each step has the rules of the step before, and one more. */
  private static Map<String, UrlRules> steps(UrlRules rules) {
    Map<String, UrlRules> steps = new LinkedHashMap<>();
    UrlRules sofar = UrlRules.NORMALIZE;
    if (rules.normalize()) {
      steps.put("normalize", sofar);
    }
    for (String name : rules.params()) {
      sofar = sofar.ignoringParam(name);
      steps.put("ignore-param " + name, sofar);
    }
    for (Ignore rule : rules.ignored()) {
      sofar = sofar.ignoring(rule);
      steps.put(rule.toString(), sofar);
    }
    return steps;
  }

  /**
   * Whether the URL rules apply to a text. The parser drops a space before a URL and leaves any
   * other text as it is, so this adds a space and sees whether it survives.
   */
  private static boolean isUrl(String text, UrlRules rules) {
    return !new UrlNormalizer(rules).key(" " + text).startsWith(" ");
  }

  private static void line(StringBuilder report, String text) {
    report.append(Terminal.printable(text)).append('\n');
  }
}
