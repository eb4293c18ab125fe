package org.urlonce.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Words;

/**
 * The schema that Arrow's writers keep in a file's metadata, for types that Parquet's schema cannot
 * express. It holds a second copy of the file's other metadata, and Arrow's readers use that copy.
 *
 * <pre>
 * text = in Base64: four bytes of ones (not in old files), a length, a message of FlatBuffers
 * </pre>
 */
final class ArrowSchema {
  static final String KEY = "ARROW:schema";

  /** Keys of a field's metadata that do not affect what its values mean. */
  private static final Set<String> REMARKS = Set.of("PARQUET:field_id", "comment", "description");

  private final byte[] bytes;
  private final Schema schema = new Schema();
  private final Map<String, Field> columns = new HashMap<>();

  ArrowSchema(String text) {
    bytes = Base64.getDecoder().decode(text);
    int start = (Words.getInt(bytes, 0) == -1 ? 2 : 1) * Integer.BYTES;
    requireNonNull(
        Message.getRootAsMessage(ByteBuffer.wrap(bytes).position(start)).header(schema),
        "Arrow's schema is missing");
    IntStream.range(0, schema.fieldsLength())
        .mapToObj(schema::fields)
        .forEach(field -> columns.put(field.name(), field));
  }

  /** What Arrow's schema adds to a column's Parquet type, such as a unit, or else an empty text. */
  String meaningOf(String column) {
    Field field = columns.get(column);
    return field == null ? "" : meanings(field, 0).collect(Collectors.joining(", "));
  }

  /**
   * Whether a column is an ordered category: its values are labels, which compare by their order in
   * its dictionary.
   */
  boolean isOrdered(String column) {
    Field field = columns.get(column);
    return field != null && isOrdered(field);
  }

  boolean hasMeanings() {
    return columns.keySet().stream().anyMatch(column -> !meaningOf(column).isEmpty());
  }

  Map<String, String> metadata() {
    Map<String, String> metadata = new HashMap<>();
    pairs().forEach(pair -> metadata.put(pair.key(), pair.value()));
    return metadata;
  }

  /**
   * This schema in Base64, with edited metadata. {@code edit} gets each key and value and returns
   * the new value, which must have as many bytes as the old one.
   */
  String withMetadata(BinaryOperator<String> edit) {
    byte[] edited = bytes.clone();
    pairs()
        .forEach(
            pair -> {
              String value = edit.apply(pair.key(), pair.value());
              if (!value.equals(pair.value())) {
                ByteBuffer old = pair.valueAsByteBuffer();
                ByteBuffer.wrap(edited, old.position(), old.remaining()).put(value.getBytes(UTF_8));
              }
            });
    return Base64.getEncoder().encodeToString(edited);
  }

  /** The pairs of metadata that are valid UTF-8. The library fails to read any other string. */
  private Stream<KeyValue> pairs() {
    return IntStream.range(0, schema.customMetadataLength())
        .mapToObj(schema::customMetadata)
        .filter(
            pair ->
                (text(pair.keyAsByteBuffer()) + text(pair.valueAsByteBuffer())).indexOf('\uFFFD')
                        < 0
                    && pair.value() != null);
  }

  private static Stream<String> meanings(Field field, int depth) {
    if (depth > Column.MOST_DEPTH) {
      throw new IllegalArgumentException("Arrow's schema is too deep");
    }
    String type =
        switch (field.typeType()) {
          case Type.Duration ->
              "a duration in "
                  + TimeUnit.name(((Duration) field.type(new Duration())).unit())
                      .toLowerCase(Locale.ROOT)
                  + "s";
          case Type.Interval ->
              "an interval of kind " + ((Interval) field.type(new Interval())).unit();
          case Type.FixedSizeList ->
              "lists of " + ((FixedSizeList) field.type(new FixedSizeList())).listSize();
          default -> isOrdered(field) ? "ordered labels" : "";
        };
    Stream<String> metadata =
        IntStream.range(0, field.customMetadataLength())
            .mapToObj(field::customMetadata)
            .filter(pair -> !REMARKS.contains(text(pair.keyAsByteBuffer())))
            .map(pair -> text(pair.keyAsByteBuffer()) + "=" + text(pair.valueAsByteBuffer()))
            .sorted();
    Stream<String> inner =
        IntStream.range(0, field.childrenLength())
            .boxed()
            .flatMap(
                child ->
                    meanings(field.children(child), depth + 1)
                        .map(each -> each + " in field " + (child + 1)));
    return Stream.of(Stream.of(type).filter(each -> !each.isEmpty()), metadata, inner)
        .flatMap(each -> each);
  }

  private static boolean isOrdered(Field field) {
    return field.dictionary() != null && field.dictionary().isOrdered();
  }

  private static String text(@Nullable ByteBuffer string) {
    return string == null ? "" : UTF_8.decode(string).toString();
  }
}
