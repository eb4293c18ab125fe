package org.urlonce.format.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.FieldKeys;
import org.urlonce.format.FirstOf;
import org.urlonce.format.Head;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.LineSplitter;
import org.urlonce.format.Notes;
import org.urlonce.format.Prefix;
import org.urlonce.format.Rendering;
import org.urlonce.format.Splitter;
import org.urlonce.key.KeySteps;
import org.urlonce.settings.Parsing;

/**
 * The layout of JSON Lines.
 *
 * @param parsing the job's settings
 * @param notes the comments on top
 * @param lineEnd the line end of the first record
 */
public record JsonLines(Parsing parsing, Notes notes, String lineEnd) implements Layout, Rendering {
  private static final byte[] KEY_START = ("\"" + KEY_NAME + "\":").getBytes(US_ASCII);
  private static final byte[] NULL = "null".getBytes(US_ASCII);

  public static Head head(Parsing parsing, Prefix start) throws IOException, BadRecordException {
    int top = start.top();
    Notes notes = Notes.before(top, start);
    return Head.after(
        new JsonLines(parsing, notes, start.lineEnd(top)), start, top, notes.lines().size());
  }

  @Override
  public Layout join(Layout other) {
    return new JsonLines(parsing, notes.join(((JsonLines) other).notes), lineEnd);
  }

  @Override
  public Bytes header(List<String> addedColumns) {
    return notes.text();
  }

  @Override
  public List<String> names(Slice record) {
    return new JsonValues(List.of()).names(record);
  }

  @Override
  public Format format() {
    return Format.JSONL;
  }

  @Override
  public Rendering rendering() {
    return this;
  }

  @Override
  public Splitter newSplitter() {
    return new LineSplitter(Format.JSONL, null);
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    return new FieldKeys(
        FirstOf.names(parsing.fields().after(parsing.keys()), JsonValues::new),
        parsing.keys().size(),
        parsing,
        steps);
  }

  /** Adds the key as the object's first field. A line that is not an object stays as it is. */
  @Override
  public void addWithKey(@Nullable Slice key, Slice record, Bytes out) {
    int inside = afterSpace(record, record.from) + 1;
    if (inside > record.to || record.array[inside - 1] != '{') {
      out.add(record);
      return;
    }
    out.add(record.array, record.from, inside).add(KEY_START);
    if (key == null) {
      out.add(NULL);
    } else {
      JsonScalar.addString(key, out);
    }
    (record.array[afterSpace(record, inside)] == '}' ? out : out.add(','))
        .add(record.array, inside, record.to);
  }

  private static int afterSpace(Slice record, int at) {
    while (at < record.to && (record.array[at] == ' ' || record.array[at] == '\t')) {
      at++;
    }
    return at;
  }
}
