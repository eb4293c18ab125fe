package org.urlonce.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.urlonce.Ignore;
import org.urlonce.UrlRules;
import picocli.CommandLine.Option;

/** The options that say when two URLs are the same. */
final class RuleOptions {
  @Option(
      names = "--normalize",
      description = "Merge spellings of one address (case of host, default port, escapes).")
  boolean normalize;

  @Option(
      names = "--ignore",
      paramLabel = "RULE",
      split = ",",
      description = "When URLs are compared, leave out: ${COMPLETION-CANDIDATES}.")
  List<Ignore> ignored = new ArrayList<>();

  @Option(
      names = "--ignore-param",
      paramLabel = "NAME",
      split = ",",
      description = "Also ignore these parameters; * matches any text.")
  List<String> params = new ArrayList<>();

  /** The rules, or null if none are named. */
  @Nullable UrlRules rules() {
    UrlRules rules =
        new UrlRules(normalize, Set.copyOf(ignored), Set.copyOf(params), UrlRules.TRACKING);
    return rules.normalize() ? rules : null;
  }
}
