package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.key.KeySteps;
import org.urlonce.settings.Parsing;

/**
 * The layout of a CDXJ index: lines of a URL's key, a time and a JSON object.
 *
 * @param parsing the job's settings
 * @param notes the lines on top that start with an exclamation mark, with their ends
 * @param lineEnd that of the first record
 */
record Cdxj(Parsing parsing, List<String> notes, String lineEnd) implements Layout {
  private static final List<String> LEADING_FIELDS = List.of("urlkey", "timestamp");

  /** OpenWayback writes the time as ISO 8601, and the type of the record after it. */
  private static final Pattern START =
      Pattern.compile(
          "!OpenWayback-CDXJ|!meta \\d+ \\{|(?:![^\r\n]*+[\r\n]++)*+[^\\s():]*+[():]\\S*+ \\d{14,17} \\{\"");

  /** Whether a text starts as only such an index does. */
  static boolean starts(String text) {
    return (text.startsWith("!") || text.contains(" {\"")) && START.matcher(text).lookingAt();
  }

  static Head head(Parsing parsing, Lookahead input) throws IOException, BadRecordException {
    Rows rows = new Rows(input, Format.TSV, Cells.NO_ESCAPE);
    List<String> notes = new ArrayList<>();
    int length = 0;
    Rows.Row row;
    while ((row = rows.nextAfter(length, Cells.NO_DELIMITER)) != null
        && rows.text(row).startsWith("!")) {
      notes.add(rows.text(row) + row.lineEnd());
      length = row.next();
    }
    Cdxj layout = new Cdxj(parsing, List.copyOf(notes), row == null ? "\n" : row.lineEnd());
    return Head.after(layout, input, length, notes.size());
  }

  @Override
  public Format format() {
    return Format.CDXJ;
  }

  @Override
  public Splitter newSplitter() {
    return new LineSplitter(Format.CDXJ, null);
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    return new FieldKeys(
        new Fields(parsing.withRankField(parsing.keys())), parsing.keys().size(), parsing, steps);
  }

  @Override
  public Layout join(Layout other) {
    return new Cdxj(
        parsing,
        Stream.concat(notes.stream(), ((Cdxj) other).notes.stream()).distinct().toList(),
        lineEnd);
  }

  @Override
  public Bytes header(List<String> addedColumns) {
    return new Bytes().add(String.join("", notes).getBytes(ISO_8859_1));
  }

  static final class Fields implements Values {
    private final JsonValues json;

    /**
     * For each field, its index among the leading ones, or with its bits flipped, among those in
     * the JSON.
     */
    private final int[] places;

    private final Slice[] inJson;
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
      inJson = Stream.generate(Slice::new).limit(paths.size()).toArray(Slice[]::new);
    }

    @Override
    public void find(Slice record, Slice[] parts) throws BadRecordException {
      if (record.array[record.from] == '!') {
        Arrays.stream(parts).forEach(Slice::clear);
        return;
      }
      int keyEnd = record.find(' ');
      int timeEnd = Words.find(record.array, Math.min(keyEnd + 1, record.to), record.to, ' ', ' ');
      if (findObject(record, timeEnd).isEmpty() || record.array[keyEnd + 1] == '{') {
        throw BadRecordException.ofOne(record.from, "this is not a key, a time and a JSON object");
      }
      json.find(object, inJson);
      for (int part = 0; part < parts.length; part++) {
        Cdx.dropDash(
            switch (places[part]) {
              case 0 -> parts[part].set(record.array, record.from, keyEnd);
              case 1 -> parts[part].set(record.array, keyEnd + 1, timeEnd);
              default -> parts[part].set(inJson[~places[part]]);
            });
      }
    }

    @Override
    public boolean has(int field) {
      return places[field] >= 0 || json.has(~places[field]);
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
      int number = TableHead.number(name);
      return number == 1 || number == 2 ? number - 1 : LEADING_FIELDS.indexOf(TableHead.fold(name));
    }
  }
}
