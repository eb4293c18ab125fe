package org.urlonce;

import java.io.Serializable;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a run did. {@code records = kept + duplicates + filtered + blank}.
 *
 * @param records the records of the inputs, not counting headers
 * @param kept the records written
 * @param filteredBy how many records were removed for each reason, not counting duplicates
 * @param blank the blank lines and rows of bare separators
 * @param noKey those among the kept that have no key
 * @param method the method that finished the job: "memory", or a {@link Method}'s name
 * @param estimatedLoss how many distinct keys the bitmap method is thought to have lost, else 0
 * @param tempBytes the bytes written to temporary files
 * @param readBytes the bytes read, from inputs and temporary files, in all passes
 * @param seconds the time that the run took
 */
public record Totals(
    long records,
    long kept,
    Map<Reason, Long> filteredBy,
    long blank,
    long noKey,
    String method,
    long estimatedLoss,
    long tempBytes,
    long readBytes,
    double seconds)
    implements Serializable {

  /** Holds its own copy of the map, in the order of the reasons. */
  public Totals {
    filteredBy = Collections.unmodifiableMap(new TreeMap<>(filteredBy));
  }

  /** The records that the filters, the lists and the store took out. */
  public long filtered() {
    return filteredBy.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The records dropped because another with their key survived. */
  public long duplicates() {
    return records - kept - filtered() - blank;
  }

  /** The totals as one line of JSON. */
  public String toJson() {
    // Any other locale takes 10 ms to load.
    return String.format(
        Locale.US,
        "{\"records\": %d, \"kept\": %d, \"duplicates\": %d, \"filtered\": %d, \"filtered_by\": %s,"
            + " \"blank\": %d,"
            + " \"no_key\": %d, \"method\": \"%s\", \"estimated_loss\": %d, \"temp_bytes\": %d,"
            + " \"read_bytes\": %d, \"seconds\": %.3f}",
        records,
        kept,
        duplicates(),
        filtered(),
        filteredBy.toString().replaceAll("(\\w+)=", "\"$1\": "),
        blank,
        noKey,
        method,
        estimatedLoss,
        tempBytes,
        readBytes,
        seconds);
  }
}
