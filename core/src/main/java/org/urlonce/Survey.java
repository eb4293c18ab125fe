package org.urlonce;

import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What the URL rules would do to some inputs. See {@link UrlOnce#survey}.
 *
 * @param records the records that are not blank
 * @param distinct the distinct keys, with no rule
 * @param exact whether all figures are exact. If not, those of records still are.
 * @param rules {@code normalize} and then each rule of {@link Ignore}, which implies that
 * @param params the parameters that make the most variants, greatest first
 * @param hosts the hosts with the most records, greatest first
 */
public record Survey(
    long records,
    long distinct,
    boolean exact,
    List<Rule> rules,
    List<Param> params,
    List<Host> hosts) {
  /**
   * What one rule would do.
   *
   * @param name as the command calls it
   * @param distinct the keys that would be left
   * @param example two URLs that it merges, or none if none were met
   */
  public record Rule(String name, long distinct, List<String> example) {}

  /** A parameter, and how many keys fewer there would be if it were ignored. */
  public record Param(String name, long merges) {}

  /** A host, and how many records it has. */
  public record Host(String host, long records) {}

  /** The survey as one line of JSON. */
  public String toJson() {
    return "{\"records\": "
        + records
        + ", \"distinct\": "
        + distinct
        + ", \"exact\": "
        + exact
        + ", \"rules\": {"
        + join(rules, rule -> quote(rule.name) + ": " + rule.distinct)
        + "}, \"examples\": {"
        + join(rules, rule -> quote(rule.name) + ": [" + join(rule.example, Survey::quote) + "]")
        + "}, \"params\": ["
        + join(
            params,
            param -> "{\"name\": " + quote(param.name) + ", \"merges\": " + param.merges + "}")
        + "], \"hosts\": ["
        + join(
            hosts,
            host -> "{\"host\": " + quote(host.host) + ", \"records\": " + host.records + "}")
        + "]}";
  }

  private static <T> String join(List<T> items, Function<T, String> json) {
    return items.stream().map(json).collect(Collectors.joining(", "));
  }

  private static String quote(String text) {
    return '"'
        + Pattern.compile("[\"\\\\\\p{Cc}]")
            .matcher(text)
            .replaceAll(special -> "\\\\u" + HexFormat.of().toHexDigits(special.group().charAt(0)))
        + '"';
  }
}
