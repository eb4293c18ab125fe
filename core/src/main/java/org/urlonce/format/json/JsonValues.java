package org.urlonce.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Field;
import org.urlonce.format.Values;

/** Checks a line of JSON and finds the values at some paths. A name in a path may hold dots. */
public final class JsonValues implements Values {
  private static final int ABSENT = -1;

  /** The most bytes that an escape takes for each byte that it stands for. */
  private static final int LONGEST_ESCAPE = 6;

  /** How many levels of nested fields an error message names. */
  private static final int LISTED_DEPTH = 3;

  private final JsonScanner json = new JsonScanner();
  private final byte[][] paths;
  private final int longestName;
  private final int[] starts;

  private final Bytes path = new Bytes();
  private final Slice name = new Slice();

  public JsonValues(List<String> paths) {
    this.paths = paths.stream().map(path -> path.strip().getBytes(UTF_8)).toArray(byte[][]::new);
    this.longestName =
        LONGEST_ESCAPE * Arrays.stream(this.paths).mapToInt(path -> path.length).max().orElse(0);
    this.starts = new int[paths.size()];
  }

  @Override
  public void find(Slice record, Field[] fields) throws BadRecordException {
    Arrays.fill(starts, ABSENT);
    int start = json.over(record).space(record.from);
    if (json.peek(start) != '{') {
      throw BadRecordException.ofOne(
          start,
          json.peek(start) == '['
              ? "this is a JSON array, not an object"
              : "this is not a JSON object");
    }
    int end = walk(record.array, start, 0);
    if (end < 0) {
      String detail =
          ~end == record.to ? "it ends too soon" : "at byte " + (~end - record.from + 1);
      throw BadRecordException.ofOne(start, "broken JSON (" + detail + ")");
    } else if (json.space(end) < record.to) {
      throw BadRecordException.ofOne(start, "more follows the JSON object");
    }
    for (int part = 0; part < starts.length; part++) {
      if (starts[part] == ABSENT) {
        fields[part].clear(Field.State.MISSING);
      } else {
        fields[part].set(record.array, starts[part], record.to);
        JsonScalar.read(fields[part]);
      }
    }
  }

  /** The array starts with its opening bracket, or with what follows the last element taken. */
  @Override
  public boolean takeElement(Slice array, Field element) {
    int start = json.over(array).space(array.from + 1);
    if (json.peek(array.from) == ']' || json.peek(start) == ']') {
      return false;
    }
    element.set(array.array, start, array.to);
    JsonScalar.read(element);
    element.state = element.state == Field.State.ARRAY ? Field.State.OBJECT : element.state;
    array.from = json.space(json.value(start));
    return true;
  }

  /** The paths in an object, as far as it can be read. */
  @Override
  public List<String> names(Slice record) {
    List<String> names = new ArrayList<>();
    addNames(record.array, json.over(record).space(record.from), "", LISTED_DEPTH, names);
    return names;
  }

  /**
   * Reads an object whose own path is the first {@code prefix} bytes of {@link #path}. It looks for
   * fields in a nested object only if a wanted path leads there.
   */
  private int walk(byte[] bytes, int at, int prefix) {
    if (json.peek(json.space(at + 1)) == '}') {
      return json.space(at + 1) + 1;
    }
    do {
      int nameStart = json.space(at + 1);
      int nameEnd = json.string(nameStart);
      at = nameEnd < 0 ? nameEnd : json.colon(nameEnd);
      if (at < 0) {
        return at;
      }
      path.setLength(prefix);
      boolean leadsOn =
          name.set(bytes, nameStart + 1, nameEnd - 1).length() <= longestName && match(at);
      at =
          leadsOn && json.peek(at) == '{'
              ? walk(bytes, at, path.add('.').length())
              : json.value(at);
      at = json.space(at);
    } while (at >= 0 && json.peek(at) == ',');
    return at < 0 ? at : json.peek(at) == '}' ? at + 1 : ~at;
  }

  /**
   * Appends the current name to the path, and notes the offset {@code value} if that path is
   * wanted. Returns whether a wanted path leads further down.
   */
  private boolean match(int value) {
    int length = JsonScalar.unescape(name, path).length();
    boolean leadsOn = false;
    for (int part = 0; part < paths.length; part++) {
      if (paths[part].length >= length && Words.same(paths[part], 0, path.array(), 0, length)) {
        starts[part] = paths[part].length == length ? value : starts[part];
        leadsOn |= paths[part].length > length && paths[part][length] == '.';
      }
    }
    return leadsOn;
  }

  private void addNames(byte[] bytes, int at, String prefix, int depth, List<String> names) {
    for (int separator = '{';
        at >= 0 && json.peek(at) == separator && names.size() < 1000;
        separator = ',') {
      int nameStart = json.space(at + 1);
      int nameEnd = json.string(nameStart);
      if (nameEnd < 0 || (at = json.colon(nameEnd)) < 0) {
        return;
      }
      String field = prefix + name.set(bytes, nameStart + 1, Math.min(nameEnd - 1, nameStart + 80));
      int before = names.size();
      if (depth > 1) {
        addNames(bytes, at, field + ".", depth - 1, names);
      }
      if (names.size() == before) {
        names.add(field);
      }
      at = json.space(json.value(at));
    }
  }
}
