package org.urlonce.read;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.urlonce.Parsing;
import org.urlonce.UrlOnceException;

/**
 * Sees to it that the inputs, and each list, have a key in some record if they have any records.
 */
public final class KeyCheck {
  /** What some records held. Each constant outweighs those before it. */
  public enum Found {
    NOTHING,
    RECORDS,
    KEYS
  }

  private record Finding(String source, Found found) {}

  private final Map<Long, Finding> byMarks = new LinkedHashMap<>();

  public void add(String source, long marks, Found found) {
    byMarks.merge(
        marks, new Finding(source, found), (a, b) -> b.found().compareTo(a.found()) > 0 ? b : a);
  }

  /** The most that was found anywhere. */
  public Found found() {
    return byMarks.values().stream()
        .map(Finding::found)
        .max(Comparator.naturalOrder())
        .orElse(Found.NOTHING);
  }

  /** Fails if the key must be the wrong one. */
  public void check(Parsing parsing) throws UrlOnceException {
    for (Finding finding : byMarks.values()) {
      if (finding.found() == Found.RECORDS) {
        String problem =
            parsing.keys().isEmpty()
                ? "every record is broken"
                : "no record has the key '" + String.join("', '", parsing.keys()) + "'";
        throw new UrlOnceException(finding.source() + ": " + problem);
      }
    }
  }
}
