package org.urlonce.cli;

import java.util.Locale;
import java.util.function.ToLongFunction;
import org.urlonce.Ignore;
import org.urlonce.Survey;

/** A survey as text, with bars for a terminal. */
final class SurveyReport {
  private static final int NAME_WIDTH = 26;
  private static final int BAR_WIDTH = 24;
  private static final int ROWS = 10;
  private static final int LONGEST_EXAMPLE = 200;

  private final Survey survey;
  private final boolean drawsBars;
  private final StringBuilder text = new StringBuilder();

  SurveyReport(Survey survey, boolean drawsBars) {
    this.survey = survey;
    this.drawsBars = drawsBars;
    line(
        String.format(
            Locale.ROOT,
            "%,d records, %s distinct keys",
            survey.records(),
            figure(survey.distinct())));
    if (!survey.exact()) {
      line("A figure with ~ is an estimate.");
    }
    rules();
    if (!survey.params().isEmpty()) {
      heading("Parameter to ignore", "Merges", "");
      long most = survey.params().get(0).merges();
      survey.params().stream()
          .limit(ROWS)
          .forEach(param -> row(param.name(), figure(param.merges()), "", param.merges(), most));
      line("Ignoring a parameter may merge different pages too: look at some first.");
    }
    if (!survey.hosts().isEmpty()) {
      heading("Host", "Records", "");
      long most = survey.hosts().get(0).records();
      survey.hosts().stream()
          .limit(ROWS)
          .forEach(
              host ->
                  row(
                      host.host(),
                      String.format(Locale.ROOT, "%,d", host.records()),
                      "",
                      host.records(),
                      most));
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }

  /**
   * Adds the table of rules. Every rule implies {@code --normalize}, which comes first, so the
   * other rules' merges are counted among the keys that {@code --normalize} leaves.
   */
  private void rules() {
    Survey.Rule normalize = survey.rules().get(0);
    ToLongFunction<Survey.Rule> merges =
        rule ->
            (rule.equals(normalize) ? survey.distinct() : normalize.distinct()) - rule.distinct();
    long most = survey.rules().stream().mapToLong(merges).max().orElse(0);
    heading("Rule", "Merges", "Keys left");
    survey.rules().stream()
        .filter(rule -> !mergesPages(rule))
        .forEach(rule -> rule(rule, merges.applyAsLong(rule), most));
    line("");
    line("These merge different pages on purpose:");
    survey.rules().stream()
        .filter(this::mergesPages)
        .forEach(rule -> rule(rule, merges.applyAsLong(rule), most));
  }

  private boolean mergesPages(Survey.Rule rule) {
    return !rule.equals(survey.rules().get(0)) && Ignore.parse(rule.name()).mergesPages();
  }

  private void rule(Survey.Rule rule, long merges, long most) {
    String option = rule.equals(survey.rules().get(0)) ? "--normalize" : "--ignore " + rule.name();
    row(option, figure(merges), figure(rule.distinct()), merges, most);
    rule.example()
        .forEach(
            url ->
                line(
                    "    "
                        + (url.length() > LONGEST_EXAMPLE
                            ? url.substring(0, LONGEST_EXAMPLE) + "..."
                            : url)));
  }

  private void heading(String name, String first, String second) {
    line("");
    row(name, first, second, 0, 0);
  }

  private void row(String name, String first, String second, long value, long most) {
    int bar = drawsBars && value > 0 ? (int) Math.max(1, value * BAR_WIDTH / most) : 0;
    line(
        String.format(
                Locale.ROOT,
                "%-" + NAME_WIDTH + "s %13s %13s %s",
                name,
                first,
                second,
                "#".repeat(bar))
            .stripTrailing());
  }

  private String figure(long count) {
    return String.format(Locale.ROOT, survey.exact() ? "%,d" : "~%,d", count);
  }

  private void line(String line) {
    text.append(Terminal.printable(line)).append('\n');
  }
}
