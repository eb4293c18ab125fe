package org.urlonce.read;

import java.io.Serializable;
import java.util.List;
import org.urlonce.Parsing;
import org.urlonce.UrlOnceException;
import org.urlonce.format.KeyFinder;

/**
 * Sees to it that the key is the right one, from what the chunks hold, in input order. Each list
 * must have a key, each input must have the key's fields, and some input must have a key. A lenient
 * job lets its inputs through.
 */
public final class KeyCheck {
  private final Parsing parsing;
  private String name = "";
  private boolean isList;
  private Finding finding = Finding.NOTHING;
  private String bestInputName = "";
  private Finding bestInput = Finding.NOTHING;

  /**
   * What some records held.
   *
   * @param found the furthest that the search for a key got in any
   * @param detail for a message, what one has instead of the key
   */
  public record Finding(KeyFinder.Found found, String detail) implements Serializable {
    public static final Finding NOTHING = new Finding(KeyFinder.Found.NOTHING, "");
    static final Finding KEY = new Finding(KeyFinder.Found.KEY, "");

    public Finding or(Finding other) {
      return other.found.compareTo(found) > 0 ? other : this;
    }
  }

  public KeyCheck(Parsing parsing) {
    this.parsing = parsing;
  }

  /** Ends the source so far, and begins the next. */
  public void begin(String name, boolean isList) throws UrlOnceException {
    KeyFinder.Found needed = this.isList ? KeyFinder.Found.KEY : KeyFinder.Found.FIELDS;
    if (this.isList || !parsing.lenient()) {
      check(this.name, finding, needed, (this.isList ? parsing.ofLists() : parsing).keys());
    }
    if (!this.isList && finding.found().compareTo(bestInput.found()) > 0) {
      bestInputName = this.name;
      bestInput = finding;
    }
    this.name = name;
    this.isList = isList;
    this.finding = Finding.NOTHING;
  }

  public void add(Finding more) {
    finding = finding.or(more);
  }

  /** Ends the last source. */
  public void end() throws UrlOnceException {
    begin("", false);
    if (!parsing.lenient()) {
      check(bestInputName, bestInput, KeyFinder.Found.KEY, parsing.keys());
    }
  }

  private static void check(String name, Finding finding, KeyFinder.Found needed, List<String> keys)
      throws UrlOnceException {
    if (finding.found() == KeyFinder.Found.BROKEN) {
      throw new UrlOnceException(name + ": every record is broken");
    } else if (finding.found() != KeyFinder.Found.NOTHING
        && finding.found().compareTo(needed) < 0) {
      String key = keys.isEmpty() ? "a key" : "the key '" + String.join("', '", keys) + "'";
      throw new UrlOnceException(
          name
              + ": no record has "
              + key
              + (finding.found() == KeyFinder.Found.FIELDS
                  ? ", only empty values, nulls, arrays or objects there"
                  : finding.detail()));
    }
  }
}
