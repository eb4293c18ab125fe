package org.urlonce.format.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Field;
import org.urlonce.format.FieldKeys;
import org.urlonce.format.Head;
import org.urlonce.format.KeyFinder;
import org.urlonce.format.Layout;
import org.urlonce.format.LineSplitter;
import org.urlonce.format.MismatchException;
import org.urlonce.format.Names;
import org.urlonce.format.Notes;
import org.urlonce.format.Prefix;
import org.urlonce.format.Rendering;
import org.urlonce.format.Splitter;
import org.urlonce.format.Texts;
import org.urlonce.format.Values;
import org.urlonce.key.KeySteps;
import org.urlonce.settings.Parsing;

/**
 * The layout of a CDX index: lines of space-separated fields, in which a dash means no value.
 *
 * @param parsing the job's settings
 * @param notes the comments on top
 * @param legend the header line that has a letter for each field, or "" if there is none
 * @param names the names of the fields
 * @param columns the indexes, from 0, of the key's fields and then of the job's other fields
 * @param lineEnd the line end of the first line
 */
public record Cdx(
    Parsing parsing,
    Notes notes,
    String legend,
    List<String> names,
    List<Integer> columns,
    String lineEnd)
    implements Layout, Rendering {
  private static final int MOST_FIELDS = 1 << 16;
  private static final Pattern LEGEND = Pattern.compile(" ?CDX( [A-Za-z]){2,52} *");

  /** A key such as com,example)/a, the time, the URL, the type, the status and a digest. */
  private static final Pattern CAPTURE =
      Pattern.compile("[^ )]++\\)/\\S*+ \\d{14,17} \\S++ \\S++ (-|\\d{3}) \\S");

  /** The legend's letters for the six fields that all usual indexes start with. */
  private static final String USUAL_LETTERS = "Nbamsk";

  private static final Map<Character, String> NAMES =
      Map.ofEntries(
          Map.entry('N', "urlkey"),
          Map.entry('A', "urlkey"),
          Map.entry('b', "timestamp"),
          Map.entry('a', "url"),
          Map.entry('m', "mime"),
          Map.entry('s', "status"),
          Map.entry('k', "digest"),
          Map.entry('c', "checksum"),
          Map.entry('r', "redirect"),
          Map.entry('M', "meta"),
          Map.entry('S', "length"),
          Map.entry('V', "offset"),
          Map.entry('g', "filename"));

  /** Whether a first line proves a file to be CDX: a legend, or a capture with the usual fields. */
  public static boolean starts(String line) {
    return isLegend(line) || CAPTURE.matcher(line).lookingAt();
  }

  private static boolean isLegend(String line) {
    return LEGEND.matcher(line).matches();
  }

  /** Reads the head of an index. With no legend, its first line tells how many fields it has. */
  public static Head head(String file, Parsing parsing, Prefix start)
      throws IOException, BadRecordException {
    int top = start.top();
    Notes notes = Notes.before(top, start);
    String line = start.line(top).toLatin1();
    boolean hasLegend = isLegend(line);
    List<String> names =
        hasLegend
            ? names(line.replaceAll("^ ?CDX| ", ""))
            : line.isEmpty() ? List.of() : usualNames(line);
    List<Integer> columns =
        names.isEmpty()
            ? List.of()
            : Names.columns(
                file, parsing, parsing.keys(), names, field -> Names.find(field, names));
    Cdx layout = new Cdx(parsing, notes, hasLegend ? line : "", names, columns, start.lineEnd(top));
    return Head.after(
        layout,
        start,
        hasLegend ? start.after(top) : top,
        notes.lines().size() + (hasLegend ? 1 : 0));
  }

  @Override
  public Format format() {
    return Format.CDX;
  }

  /** Files that were joined with {@code cat} have the legend again, and it is skipped. */
  @Override
  public Rendering rendering() {
    return this;
  }

  @Override
  public Splitter newSplitter() {
    Slice again = Slice.of(legend.getBytes(ISO_8859_1));
    Slice line = new Slice();
    return new LineSplitter(
        Format.CDX, (bytes, from, to) -> line.set(bytes, from, to).sameBytes(again));
  }

  @Override
  public KeyFinder newKeyFinder(KeySteps steps) {
    return new FieldKeys(new Fields(), parsing.keys().size(), parsing, steps);
  }

  /** Skips the field urlkey, which is a URL with its host reversed and so not a real URL. */
  @Override
  public Texts newTexts() {
    Slice field = new Slice();
    int urlKey = names.indexOf("urlkey");
    return (line, visitor) -> {
      for (int at = line.from, column = 0; at < line.to; at = field.to + 1, column++) {
        field.set(line.array, at, Words.find(line.array, at, line.to, ' ', ' '));
        if (column != urlKey) {
          visitor.accept(field);
        }
      }
    };
  }

  @Override
  public boolean isEmpty() {
    return names.isEmpty();
  }

  @Override
  public Layout join(Layout other) throws MismatchException {
    Cdx index = (Cdx) other;
    boolean fits =
        legend.strip().equals(index.legend.strip())
            || ((legend.isEmpty() || index.legend.isEmpty()) && sameStart(index));
    if (!fits) {
      throw new MismatchException("different legends");
    }
    Cdx both = legend.isEmpty() ? index : this;
    return new Cdx(
        parsing, notes.join(index.notes), both.legend, both.names, both.columns, both.lineEnd);
  }

  @Override
  public List<String> names(Slice record) {
    return names;
  }

  @Override
  public Bytes header(List<String> addedColumns) {
    return notes.text().add((legend.isEmpty() ? "" : legend + lineEnd).getBytes(ISO_8859_1));
  }

  /** Sets a field to a value. A lone dash makes the field null. */
  static void fill(Field field, byte[] line, int from, int to) {
    field.set(line, from, to);
    if (to - from == 1 && line[from] == '-') {
      field.state = Field.State.NULL;
    }
  }

  private boolean sameStart(Cdx other) {
    int known = Math.min(names.size(), USUAL_LETTERS.length());
    return names.size() == other.names.size()
        && names.subList(0, known).equals(other.names.subList(0, known));
  }

  private static List<String> names(String letters) {
    return IntStream.range(0, letters.length())
        .mapToObj(at -> NAMES.getOrDefault(letters.charAt(at), Integer.toString(at + 1)))
        .toList();
  }

  /** The field names of an index with no legend. They are numbers unless the line looks usual. */
  private static List<String> usualNames(String line) {
    String[] fields = line.strip().split(" ", MOST_FIELDS);
    boolean usual =
        fields.length >= USUAL_LETTERS.length()
            && fields[1].matches("\\d{4,17}")
            && fields[4].matches("-|\\d{1,3}");
    String letters =
        switch (usual ? fields.length : 0) {
          case 0 -> "";
          case 9 -> USUAL_LETTERS + "rVg";
          case 11 -> USUAL_LETTERS + "rMSVg";
          default -> USUAL_LETTERS;
        };
    return names(letters + "?".repeat(fields.length - letters.length()));
  }

  /**
   * Finds the fields of a line. A space in a URL would shift the later fields, so a line must have
   * exactly as many fields as the legend or the first line.
   */
  private final class Fields implements Values {
    private final int[] wanted = columns.stream().mapToInt(Integer::intValue).toArray();
    private final Slice rest = new Slice();
    private final int timestamp = names.indexOf("timestamp");

    @Override
    public void find(Slice record, Field[] fields) throws BadRecordException {
      int count = 0;
      for (rest.set(record).trim(); rest.from <= rest.to; count++) {
        int end = rest.find(' ');
        for (int part = 0; part < wanted.length; part++) {
          if (wanted[part] == count) {
            fill(fields[part], rest.array, rest.from, end);
            fields[part].type = count == timestamp ? Field.Type.CAPTURE_TIME : Field.Type.TEXT;
          }
        }
        rest.from = end + 1;
      }
      if (count != names.size() && (wanted.length > 0 || !legend.isEmpty())) {
        throw BadRecordException.ofOne(
            record.from,
            "it has "
                + count
                + " fields, and "
                + (legend.isEmpty() ? "the first line " : "the legend ")
                + names.size());
      }
    }

    @Override
    public List<String> names(Slice record) {
      return names;
    }
  }
}
