package org.urlonce.run.resume;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.urlonce.Reason;
import org.urlonce.Totals;

/**
 * What a published directory says of the job that made it.
 *
 * @param job the parts of its {@link Fingerprint}
 * @param token what the store notes when it has this output's keys
 * @param seenKeys see {@link org.urlonce.settings.StoreHooks.Batch#seenKeys}
 * @param reports the signatures of the files of dropped records, by their options
 * @param sizes the sizes of its files, by their names
 */
record Receipt(
    Map<String, String> job,
    String token,
    String seenKeys,
    Map<String, String> reports,
    Map<String, Long> sizes,
    Totals totals) {
  private static final String JOB = "job.";
  private static final String SIZE = "size.";
  private static final String REPORT = "report.";

  /** Returns null if the text is not as this version writes it. */
  static @Nullable Receipt parse(byte[] text) throws IOException {
    try {
      Properties lines = new Properties();
      lines.load(new ByteArrayInputStream(text));
      ToLongFunction<String> number = name -> Long.parseLong(lines.getProperty(name, ""));

      Map<Reason, Long> filtered =
          Arrays.stream(Reason.values())
              .filter(reason -> lines.containsKey("filtered." + reason))
              .collect(
                  Collectors.toMap(
                      reason -> reason, reason -> number.applyAsLong("filtered." + reason)));
      return new Receipt(
          group(lines, JOB, value -> value),
          lines.getProperty("token", ""),
          lines.getProperty("seen", ""),
          group(lines, REPORT, value -> value),
          group(lines, SIZE, Long::valueOf),
          new Totals(
              number.applyAsLong("records"),
              number.applyAsLong("kept"),
              filtered,
              number.applyAsLong("blank"),
              number.applyAsLong("no_key"),
              lines.getProperty("method", "").replaceAll("[^a-z]", ""),
              0,
              0,
              0,
              0));
    } catch (IllegalArgumentException notOurs) {
      return null;
    }
  }

  byte[] text() throws IOException {
    Properties lines = new Properties();
    BiConsumer<String, Object> put = (name, value) -> lines.setProperty(name, value.toString());
    job.forEach((name, digest) -> put.accept(JOB + name, digest));
    Map.of("token", token, "seen", seenKeys, "method", totals.method()).forEach(put);
    Map.of(
            "records",
            totals.records(),
            "kept",
            totals.kept(),
            "blank",
            totals.blank(),
            "no_key",
            totals.noKey())
        .forEach(put);
    totals.filteredBy().forEach((reason, count) -> put.accept("filtered." + reason, count));
    reports.forEach((name, signature) -> put.accept(REPORT + name, signature));
    sizes.forEach((name, size) -> put.accept(SIZE + name, size));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    lines.store(text, "By this file, urlonce --resume knows its own result.");
    return text.toByteArray();
  }

  private static <T> Map<String, T> group(
      Properties lines, String prefix, Function<String, T> parser) {
    return lines.stringPropertyNames().stream()
        .filter(name -> name.startsWith(prefix))
        .collect(
            Collectors.toMap(
                name -> name.substring(prefix.length()),
                name -> parser.apply(lines.getProperty(name))));
  }
}
