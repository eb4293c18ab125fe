package org.urlonce.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import org.urlonce.format.json.JsonScanner;

/** What the programs that write Parquet say in a file's metadata about its values and its rows. */
final class Metadata {
  private static final String PANDAS = "pandas";
  private static final String GEO = "geo";
  private static final String SPARK = "org.apache.spark.";
  private static final String SPARK_SCHEMA = SPARK + "sql.parquet.row.metadata";

  /** Keys whose values repeat the schema, including which columns may be null. */
  private static final Set<String> SCHEMAS =
      Set.of(ArrowSchema.KEY, SPARK_SCHEMA, "parquet.avro.schema");

  /** Matches a user's own metadata key that says what all values mean, such as their unit. */
  private static final Pattern MEANS =
      Pattern.compile("(?i)(?<![a-z])(units?|labels?|calendar|crs)(?![a-z])");

  private final List<KeyValue> pairs;
  private final Map<String, String> values = new TreeMap<>();
  private final @Nullable ArrowSchema arrow;
  private final long rows;

  Metadata(FileMetaData footer) {
    pairs = requireNonNullElse(footer.key_value_metadata, List.of());
    pairs.forEach(pair -> values.put(pair.key, requireNonNullElse(pair.value, "")));
    arrow = values.containsKey(ArrowSchema.KEY) ? new ArrowSchema(get(ArrowSchema.KEY)) : null;
    if (arrow != null) {
      values.putAll(arrow.metadata());
    }
    rows = footer.num_rows;
  }

  /**
   * What the metadata say about all values, such as a unit. The attributes of a pandas data frame
   * count too.
   */
  String meaning() {
    return joined(
        Stream.of(values, new TreeMap<>(members(get("PANDAS_ATTRS"))))
            .flatMap(each -> each.entrySet().stream())
            .filter(pair -> MEANS.matcher(pair.getKey()).find())
            .map(pair -> pair.getKey() + "=" + pair.getValue()));
  }

  /**
   * Returns a function from a top-level column's name to what the metadata add to its type, such as
   * a unit or labels.
   */
  UnaryOperator<String> meanings() {
    Map<String, String> features = members(get("huggingface"), "info", "features");
    Map<String, String> geometries = members(get(GEO), "columns");
    Map<String, String> intervals = new HashMap<>();
    for (String field :
        get(SPARK_SCHEMA).contains("interval")
            ? members(get(SPARK_SCHEMA), "fields").values()
            : List.<String>of()) {
      intervals.put(
          member(field, "name"),
          member(field, "type").startsWith("\"interval") ? member(field, "type") : "");
    }
    return column ->
        joined(
            Stream.of(
                arrow == null ? "" : arrow.meaningOf(column),
                labels(features.getOrDefault(column, "")),
                frame(geometries.getOrDefault(column, "")),
                intervals.getOrDefault('"' + column + '"', "")));
  }

  /**
   * Names a date or time column's calendar if it is not the usual one, and else is empty. Spark
   * before version 3, and Hive, use the Julian calendar for days before 1582.
   */
  String calendarOf(SchemaElement column) {
    boolean isInt96 = column.type == Type.INT96;
    boolean isTime =
        isInt96
            || EnumSet.of(
                    ConvertedType.DATE,
                    ConvertedType.TIMESTAMP_MILLIS,
                    ConvertedType.TIMESTAMP_MICROS)
                .contains(column.converted_type)
            || (column.isSetLogicalType() && column.logicalType.isSetTIMESTAMP());
    boolean isJulian =
        isTime
            && (values.containsKey(SPARK + (isInt96 ? "legacyINT96" : "legacyDateTime"))
                || get(SPARK + "version").matches(isInt96 ? "([12]|3\\.0)\\..*" : "[12]\\..*")
                || get("writer.date.proleptic").equals("false"));
    return isJulian ? "the Julian calendar before 1582" : "";
  }

  boolean isOrdered(String column) {
    return arrow != null && arrow.isOrdered(column);
  }

  /**
   * Fails if pandas has stored the rows' labels (its index) only as a range in the metadata.
   * Dropping a row would give the later rows wrong labels. An unnamed range from 0 is allowed.
   */
  void checkIndex() throws IOException {
    String range = member(member(get(PANDAS), "index_columns"), "0");
    boolean isOnlyCount =
        member(range, "name").equals("null") && member(range, "start").equals("0");
    if (isRange(range) && !isOnlyCount && length(range) == rows) {
      throw new IOException(
          "its pandas index is stored only as a range, which cannot follow the rows that are kept;"
              + " save it with index=True, or give --format parquet to lose the index");
    }
  }

  /**
   * The metadata for an output whose rows are not exactly this file's rows.
   *
   * @param isWidened whether the output allows nulls in a column where this file does not
   */
  List<KeyValue> mended(boolean isWidened) throws IOException {
    if (isWidened && arrow != null && arrow.hasMeanings()) {
      throw new IOException(
          "no input's Arrow schema lets all the columns be null that may be in some, and this one says more than Parquet's");
    }
    List<KeyValue> mended = new ArrayList<>();
    for (KeyValue pair : pairs) {
      String value =
          pair.value == null
              ? null
              : arrow != null && pair.key.equals(ArrowSchema.KEY)
                  ? arrow.withMetadata(Metadata::mend)
                  : mend(pair.key, pair.value);
      if (!isWidened || !SCHEMAS.contains(pair.key)) {
        mended.add(
            Objects.equals(value, pair.value) ? pair : new KeyValue(pair.key).setValue(value));
      }
    }
    return mended;
  }

  /**
   * Blanks out what holds only for the original rows: pandas's range index, and GeoParquet's
   * bounding box and geometry types. The length stays the same, so that the copy in Arrow's schema
   * can be overwritten in place.
   */
  private static String mend(String key, String value) {
    String index = key.equals(PANDAS) ? member(value, "index_columns") : "";
    if (isRange(member(index, "0"))) {
      return value.replace(index, padded("[]", index));
    }
    return !key.equals(GEO)
        ? value
        : Pattern.compile(
                "(\"geometry_types\"\\s*:\\s*)\\[[^]]*]|,\\s*\"bbox\"\\s*:\\s*\\[[^]\"]*]|\"bbox\"\\s*:\\s*\\[[^]\"]*]\\s*,")
            .matcher(value)
            .replaceAll(
                found ->
                    padded(found.group(1) == null ? "" : found.group(1) + "[]", found.group()));
  }

  private static String padded(String text, String old) {
    return text + " ".repeat(old.getBytes(UTF_8).length - text.length());
  }

  private static boolean isRange(String index) {
    return member(index, "kind").equals("\"range\"");
  }

  private static long length(String range) {
    double[] bounds =
        Stream.of("start", "stop", "step")
            .map(name -> member(range, name))
            .mapToDouble(number -> number.matches("-?\\d+") ? Double.parseDouble(number) : 1)
            .toArray();
    return (long) Math.ceil((bounds[1] - bounds[0]) / bounds[2]);
  }

  /** The class names or the audio sampling rate in a Hugging Face feature. */
  private static String labels(String feature) {
    return joined(
        Pattern.compile("\"(names|sampling_rate)\"\\s*:")
            .matcher(feature)
            .results()
            .map(found -> member("{" + feature.substring(found.start()), found.group(1)))
            .map(Metadata::compact));
  }

  /** What a GeoParquet column's coordinates mean: its encoding, reference system and the like. */
  private static String frame(String geometry) {
    return joined(
        Stream.of("encoding", "crs", "edges", "epoch", "orientation")
            .map(name -> compact(member(geometry, name))));
  }

  /** JSON without the white space between its tokens. */
  private static String compact(String json) {
    return json.replaceAll("(?<=[\\[{,:])\\s+|\\s+(?=[]}])", "");
  }

  private static String member(String json, String name) {
    return JsonScanner.members(json).getOrDefault(name, "");
  }

  private static Map<String, String> members(String json, String... path) {
    return JsonScanner.members(Arrays.stream(path).reduce(json, Metadata::member));
  }

  private static String joined(Stream<String> parts) {
    return parts.filter(part -> !part.isEmpty()).collect(Collectors.joining(", "));
  }

  private String get(String key) {
    return values.getOrDefault(key, "");
  }
}
