package org.urlonce.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.urlonce.Ignore;
import org.urlonce.UrlNormalizer;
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
        "%nExample:%n  urlonce explain --ignore tracking 'https://example.com/?utm_source=x' HTTPS://example.com%n")
final class ExplainCommand implements Action {
  @Parameters(paramLabel = "URL", arity = "1..*", description = "The URLs to compare.")
  List<String> urls = new ArrayList<>();

  @Mixin RuleOptions options = new RuleOptions();
  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() throws IOException {
    Terminal.print(explain(urls, requireNonNullElse(options.rules(), UrlRules.BYTES)));
  }

  static String explain(List<String> urls, UrlRules rules) {
    StringBuilder report = new StringBuilder();
    Map<String, List<Integer>> groups = new LinkedHashMap<>();
    for (int number = 1; number <= urls.size(); number++) {
      String key = urls.get(number - 1).replaceAll("^[ \t]+|[ \t]+$", "");
      String url = key;
      line(report, number + ". " + url);
      for (Map.Entry<String, UrlRules> step : steps(rules).entrySet()) {
        String next = new UrlNormalizer(step.getValue()).key(url);
        if (!next.equals(key)) {
          line(report, "   " + step.getKey() + " gives " + next);
        }
        key = next;
      }
      line(
          report,
          "   key: "
              + key
              + (rules.normalize() && !isUrl(url)
                  ? " (no valid http, https, ws, wss or ftp URL, so its own key)"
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

  /** The rules, added one at a time. */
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

  /** The parser drops a space before a URL, and leaves other text as it is. */
  private static boolean isUrl(String text) {
    return !new UrlNormalizer(UrlRules.NORMALIZE).key(" " + text).startsWith(" ");
  }

  private static void line(StringBuilder report, String text) {
    report.append(Terminal.printable(text)).append('\n');
  }
}
