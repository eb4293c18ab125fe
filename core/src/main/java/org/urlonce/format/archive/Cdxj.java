package org.urlonce.format.archive;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Field;
import org.urlonce.format.FieldKeys;
import org.urlonce.format.FirstOf;
import org.urlonce.format.Head;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.LineSplitter;
import org.urlonce.format.Names;
import org.urlonce.format.Notes;
import org.urlonce.format.Prefix;
import org.urlonce.format.Rendering;
import org.urlonce.format.Splitter;
import org.urlonce.format.Values;
import org.urlonce.format.json.JsonValues;
import org.urlonce.key.KeySteps;
import org.urlonce.settings.Parsing;

/**
 * The layout of a CDXJ index: lines of a URL's key, a time and a JSON object.
 *
 * @param parsing the job's settings
 * @param notes the lines on top that start with an exclamation mark or are comments
 * @param lineEnd the line end of the first record
 */
public record Cdxj(Parsing parsing, Notes notes, String lineEnd) implements Layout, Rendering {
  private static final List<String> LEADING_FIELDS = List.of("urlkey", "timestamp");

  /** OpenWayback writes the time as ISO 8601, and the type of the record after it. */
  private static final Pattern START =
      Pattern.compile("!OpenWayback-CDXJ|!meta \\d+ \\{|[^\\s():]*+[():]\\S*+ \\d{14,17} \\{\"");

  /** Whether a line proves a file to be CDXJ. */
  public static boolean starts(String line) {
    return START.matcher(line).lookingAt();
  }

  public static Head head(Parsing parsing, Prefix start) throws IOException, BadRecordException {
    int top = start.afterLines(0, "#!");
    Notes notes = Notes.before(top, start);
    return Head.after(
        new Cdxj(parsing, notes, start.lineEnd(top)), start, top, notes.lines().size());
  }

  @Override
  public Format format() {
    return Format.CDXJ;
  }

  @Override
  public Rendering rendering() {
    return this;
  }

  @Override
  public Splitter newSplitter() {
    return new LineSplitter(Format.CDXJ, null);
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    return new FieldKeys(
        FirstOf.names(parsing.fields().after(parsing.keys()), Fields::new),
        parsing.keys().size(),
        parsing,
        steps);
  }

  @Override
  public Layout join(Layout other) {
    return new Cdxj(parsing, notes.join(((Cdxj) other).notes), lineEnd);
  }

  @Override
  public List<String> names(Slice record) {
    return new Fields(List.of()).names(record);
  }

  @Override
  public Bytes header(List<String> addedColumns) {
    return notes.text();
  }

  private static final class Fields implements Values {
    private final JsonValues json;

    /**
     * Where each wanted field is: an index into {@link #LEADING_FIELDS}, or the bitwise complement
     * of an index into {@link #inJson}.
     */
    private final int[] places;

    private final Field[] inJson;
    private final Slice object = new Slice();

    Fields(List<String> fields) {
      List<String> paths =
          fields.stream().filter(field -> leadingField(field) < 0).distinct().toList();
      places =
          fields.stream()
              .mapToInt(
                  field -> paths.contains(field) ? ~paths.indexOf(field) : leadingField(field))
              .toArray();
      json = new JsonValues(paths);
      inJson = Field.array(paths.size());
    }

    @Override
    public void find(Slice record, Field[] fields) throws BadRecordException {
      if (record.array[record.from] == '!') {
        Arrays.stream(fields).forEach(field -> field.clear(Field.State.NULL));
        return;
      }
      int keyEnd = record.find(' ');
      int timeEnd = Words.find(record.array, Math.min(keyEnd + 1, record.to), record.to, ' ', ' ');
      if (findObject(record, timeEnd).isEmpty() || record.array[keyEnd + 1] == '{') {
        throw BadRecordException.ofOne(record.from, "this is not a key, a time and a JSON object");
      }
      json.find(object, inJson);

      for (int part = 0; part < fields.length; part++) {
        Field found = places[part] < 0 ? inJson[~places[part]] : null;
        if (found == null) {
          Cdx.fill(
              fields[part],
              record.array,
              places[part] == 0 ? record.from : keyEnd + 1,
              places[part] == 0 ? keyEnd : timeEnd);
          fields[part].type = places[part] == 0 ? Field.Type.TEXT : Field.Type.CAPTURE_TIME;
        } else {
          fields[part].set(found);
          if (found.state == Field.State.VALUE && found.type == Field.Type.TEXT) {
            Cdx.fill(fields[part], found.value.array, found.value.from, found.value.to);
          }
        }
      }
    }

    @Override
    public boolean takeElement(Slice array, Field element) {
      return json.takeElement(array, element);
    }

    @Override
    public List<String> names(Slice record) {
      return Stream.concat(
              LEADING_FIELDS.stream(), json.names(findObject(record, record.find(' '))).stream())
          .toList();
    }

    private Slice findObject(Slice record, int from) {
      return object.set(
          record.array, Words.find(record.array, from, record.to, '{', '{'), record.to);
    }

    private static int leadingField(String name) {
      int number = Names.number(name);
      return number == 1 || number == 2 ? number - 1 : LEADING_FIELDS.indexOf(Names.fold(name));
    }
  }
}
