package org.urlonce.read.check;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.UrlOnceException;
import org.urlonce.format.FieldSample;
import org.urlonce.key.Found;
import org.urlonce.settings.Parsing;

/**
 * Checks that the job names the right fields, from what the chunks hold, in input order. Each list
 * must have a key, each input must have all the fields, and some input must have a key. A lenient
 * job only hears of an input that lacks a field.
 */
public final class KeyCheck {
  private final Parsing parsing;
  private final List<String> fields;
  private final Listener listener;
  private String name = "";
  private boolean isList;
  private Finding finding = Finding.NOTHING;
  private String bestInputName = "";
  private Finding bestInput = Finding.NOTHING;
  private Finding all = Finding.NOTHING;

  /**
   * What some records held.
   *
   * @param found the furthest that the search for a key got in any record
   * @param detail for a message, what such a record has instead of the key
   * @param rank what kind of value ranks them
   * @param fields what they held in each of the fields beside the key; none for a plain file
   */
  public record Finding(Found found, String detail, RankSample rank, List<FieldSample> fields)
      implements Serializable {
    public static final Finding NOTHING =
        new Finding(Found.NOTHING, "", RankSample.NONE, List.of());
    public static final Finding KEY = new Finding(Found.KEY, "", RankSample.NONE, List.of());

    /** What these records and some later ones held. */
    public Finding or(Finding other) {
      Finding further = other.found.compareTo(found) > 0 ? other : this;
      List<FieldSample> both = new ArrayList<>();
      for (int index = 0; index < Math.max(fields.size(), other.fields.size()); index++) {
        both.add(field(index).and(other.field(index)));
      }
      return new Finding(
          further.found,
          further.detail,
          other.rank.kind().compareTo(rank.kind()) > 0 ? other.rank : rank,
          both);
    }

    private FieldSample field(int index) {
      return index < fields.size() ? fields.get(index) : FieldSample.NONE;
    }
  }

  public KeyCheck(Parsing parsing, Listener listener) {
    this.parsing = parsing;
    this.fields = parsing.fields().names();
    this.listener = listener;
  }

  /** Ends the current source, and begins the next. */
  public void begin(String name, boolean isList) throws UrlOnceException {
    if (this.isList) {
      refuse(this.name, keyFault(finding, Found.KEY, parsing.ofLists().keys()));
    } else {
      endInput();
    }
    this.name = name;
    this.isList = isList;
    this.finding = Finding.NOTHING;
  }

  /**
   * Adds what the next records of the source held.
   *
   * @param place says where a line of those records is, for a message
   */
  public void add(Finding more, LongFunction<String> place) throws UrlOnceException {
    if (all.rank().kind().clashesWith(more.rank().kind())) {
      refuse(name, place.apply(more.rank().line()) + all.rank().clash(more.rank().text()));
    }
    finding = finding.or(more);
    all = all.or(more);
  }

  /**
   * Ends the last source, and makes the checks that need all inputs. A second call does nothing.
   */
  public void end() throws UrlOnceException {
    begin("", false);
    if (!parsing.lenient()) {
      refuse(bestInputName, keyFault(bestInput, Found.KEY, parsing.keys()));
    }
    for (int index = 0; index < fields.size() && isSound(bestInput); index++) {
      FieldSample sample = all.field(index);
      refuse(bestInputName, lacks(index, sample));
      if (!sample.hasNumber() && !sample.text().isEmpty()) {
        complain(
            "--where '" + parsing.fields().conditionAt(index) + "'",
            "the field holds text such as "
                + sample.text()
                + ", and never a number; name another field, or match its text with ~");
      }
    }
    bestInput = Finding.NOTHING;
  }

  private void endInput() throws UrlOnceException {
    complain(name, keyFault(finding, Found.FIELDS, parsing.keys()));
    for (int index = 0; index < fields.size() && isSound(finding); index++) {
      FieldSample sample = finding.field(index);
      complain(name, lacks(index, sample));
      refuse(name, sample.doubt().fault(fields.get(index)));
      if (!sample.unused().isEmpty()) {
        listener.notice(name + ": some values count as missing, first this: " + sample.unused());
      }
    }
    if (finding.found().compareTo(bestInput.found()) > 0) {
      bestInputName = name;
      bestInput = finding;
    }
  }

  /** Whether some record could be read, so that its fields are known. */
  private static boolean isSound(Finding records) {
    return records.found().compareTo(Found.BROKEN) > 0;
  }

  private @Nullable String lacks(int index, FieldSample sample) {
    return sample.isPresent()
        ? null
        : "no record has the field '" + fields.get(index) + "'" + sample.instead();
  }

  /** What is wrong with records that have not got as far as is needed, or null if they have. */
  private static @Nullable String keyFault(Finding finding, Found needed, List<String> keys) {
    if (finding.found() == Found.NOTHING || finding.found().compareTo(needed) >= 0) {
      return null;
    }
    String key = keys.isEmpty() ? "a key" : "the key '" + String.join("', '", keys) + "'";
    return switch (finding.found()) {
      case BROKEN -> "every record is broken";
      case NO_HOST ->
          keys.isEmpty()
              ? "no line has a host; if a line holds more than its URL, give --format and --key"
              : "no value of '" + keys.get(0) + "' has a host; the first --key must be the URL";
      case FIELDS -> "no record has " + key + ", only empty values, nulls, arrays or objects there";
      default -> "no record has " + key + finding.detail();
    };
  }

  /** Fails if there is a fault. A lenient job hears of it, and goes on. */
  private void complain(String place, @Nullable String fault) throws UrlOnceException {
    if (!parsing.lenient()) {
      refuse(place, fault);
    } else if (fault != null) {
      listener.notice(place + ": " + fault);
    }
  }

  private static void refuse(String place, @Nullable String fault) throws UrlOnceException {
    if (fault != null) {
      throw new UrlOnceException(place + ": " + fault);
    }
  }
}
