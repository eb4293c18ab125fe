package org.urlonce.read.catalog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.UnreadableException;
import org.urlonce.read.source.Source;

/** Gathers the files that cannot be read at all, so that one message names them. */
final class UnreadableFiles {
  private static final int MOST_NAMED = 20;

  /** The names of the first files, by why they cannot be read. */
  private final Map<String, List<String>> names = new LinkedHashMap<>();

  private int count;

  /** Whether an error says that a file is of a kind that is not read. */
  static boolean isCauseOf(Exception error) {
    return error.getCause() instanceof UnreadableException;
  }

  void add(Source file, Exception error) {
    if (count++ < MOST_NAMED) {
      names
          .computeIfAbsent(
              String.valueOf(requireNonNull(error.getCause()).getMessage()),
              any -> new ArrayList<>())
          .add(file.name());
    }
  }

  /** Fails if there are any, and ends the message with some advice. */
  void refuse(String advice) throws UrlOnceException {
    if (count > 0) {
      String named =
          names.entrySet().stream()
              .map(kind -> String.join(", ", kind.getValue()) + ": " + kind.getKey())
              .collect(Collectors.joining(". "));
      throw new UrlOnceException(
          (count > 1 ? count + " files cannot be read. " : "")
              + named
              + (count > MOST_NAMED ? ". And " + (count - MOST_NAMED) + " more" : "")
              + advice);
    }
  }
}
