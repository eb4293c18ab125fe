package org.urlonce.read;

import java.io.Serializable;
import java.util.List;
import java.util.function.LongFunction;
import org.urlonce.UrlOnceException;
import org.urlonce.key.Found;
import org.urlonce.key.Value;
import org.urlonce.settings.Parsing;

/**
 * Checks that the job names the right key, from what the chunks hold, in input order. Each list
 * must have a key, each input must have the key's fields, and some input must have a key. In a
 * lenient job, the inputs need not have the key.
 */
public final class KeyCheck {
  private final Parsing parsing;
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
   * @param fields which of the fields beside the key any record had, as bits
   */
  public record Finding(Found found, String detail, Ranks.Sample rank, long fields)
      implements Serializable {
    public static final Finding NOTHING = new Finding(Found.NOTHING, "", Ranks.Sample.NONE, 0);
    static final Finding KEY = new Finding(Found.KEY, "", Ranks.Sample.NONE, 0);

    /** What these records and some later ones held. */
    public Finding or(Finding other) {
      Finding further = other.found.compareTo(found) > 0 ? other : this;
      return new Finding(
          further.found,
          further.detail,
          other.rank.kind().compareTo(rank.kind()) > 0 ? other.rank : rank,
          fields | other.fields);
    }
  }

  public KeyCheck(Parsing parsing) {
    this.parsing = parsing;
  }

  /** Ends the current source, and begins the next. */
  public void begin(String name, boolean isList) throws UrlOnceException {
    Found needed = this.isList ? Found.KEY : Found.FIELDS;
    if (this.isList || !parsing.lenient()) {
      check(this.name, finding, needed, (this.isList ? parsing.ofLists() : parsing).keys());
    }
    if (!this.isList) {
      checkFields(
          this.name, finding, parsing.fields().sums().size(), parsing.fields().where().size());
    }
    if (!this.isList && finding.found().compareTo(bestInput.found()) > 0) {
      bestInputName = this.name;
      bestInput = finding;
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
    if (all.rank().clashesWith(more.rank().kind())) {
      throw new UrlOnceException(
          name + ": " + place.apply(more.rank().line()) + all.rank().clash(more.rank().text()));
    }
    finding = finding.or(more);
    all = all.or(more);
  }

  /** Ends the last source. */
  public void end() throws UrlOnceException {
    begin("", false);
    if (!parsing.lenient()) {
      check(bestInputName, bestInput, Found.KEY, parsing.keys());
    }
    checkFields(
        bestInputName,
        new Finding(bestInput.found(), "", all.rank(), all.fields()),
        0,
        parsing.fields().sums().size());
    if (all.rank().kind() == Value.Kind.ABSENT) {
      throw new UrlOnceException(
          bestInputName
              + ": no record has the field '"
              + parsing.fields().rank()
              + "'"
              + all.rank().text());
    }
  }

  /**
   * Fails if no record has one of the {@code count} fields from index {@code first}, among the
   * fields beside the key. It does not fail if all records are broken.
   */
  private void checkFields(String file, Finding records, int first, int count)
      throws UrlOnceException {
    for (int field = first;
        field < first + count && records.found().compareTo(Found.BROKEN) > 0;
        field++) {
      if ((records.fields() >>> field & 1) == 0) {
        throw new UrlOnceException(
            file + ": no record has the field '" + parsing.fields().names().get(field) + "'");
      }
    }
  }

  private static void check(String name, Finding finding, Found needed, List<String> keys)
      throws UrlOnceException {
    if (finding.found() == Found.BROKEN) {
      throw new UrlOnceException(name + ": every record is broken");
    } else if (finding.found() == Found.NO_HOST && needed == Found.KEY) {
      throw new UrlOnceException(
          keys.isEmpty()
              ? name
                  + ": no line has a host; if a line holds more than its URL, give --format and --key"
              : name
                  + ": no value of '"
                  + keys.get(0)
                  + "' has a host; the first --key must be the URL");
    } else if (finding.found() != Found.NOTHING && finding.found().compareTo(needed) < 0) {
      String key = keys.isEmpty() ? "a key" : "the key '" + String.join("', '", keys) + "'";
      throw new UrlOnceException(
          name
              + ": no record has "
              + key
              + (finding.found() == Found.FIELDS
                  ? ", only empty values, nulls, arrays or objects there"
                  : finding.detail()));
    }
  }
}
