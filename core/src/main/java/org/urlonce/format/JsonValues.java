package org.urlonce.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;

/**
 * Checks a line of JSON and finds the values at some paths. Jackson only says where a value starts:
 * its bytes are taken from the line, since decoding them to text could merge distinct ones.
 */
final class JsonValues implements Values {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          // Python writes NaN by default.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(1 << 16)
                  .maxNestingDepth(10_000)
                  .build())
          .build();

  private static final int ABSENT = -1;

  private final String[] paths;
  private final int[] starts;
  private final Bytes[] scratch;

  JsonValues(List<String> paths) {
    this.paths = paths.stream().map(String::strip).toArray(String[]::new);
    this.starts = new int[paths.size()];
    this.scratch = Stream.generate(Bytes::new).limit(paths.size()).toArray(Bytes[]::new);
  }

  /** The names in an object, as far as it can be read. */
  static List<String> names(Slice record) {
    List<String> names = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(record.array, record.from, record.length())) {
      for (parser.nextToken(); parser.nextToken() == JsonToken.FIELD_NAME; parser.skipChildren()) {
        names.add(parser.currentName());
        parser.nextToken();
      }
      return names;
    } catch (IOException broken) {
      return names;
    }
  }

  @Override
  public void find(Slice record, Slice[] parts) throws BadRecordException {
    String problem = locate(record);
    if (problem != null) {
      problem = locate(withValidUtf8(record));
    }
    if (problem != null) {
      throw new BadRecordException(record.from, problem);
    }
    for (int part = 0; part < starts.length; part++) {
      if (starts[part] == ABSENT) {
        parts[part].clear();
      } else {
        parts[part].set(record.array, record.from + starts[part], record.to);
        JsonScalar.read(parts[part], scratch[part]);
      }
    }
  }

  /** Fills {@link #starts}, or says what is wrong. */
  private @Nullable String locate(Slice record) {
    Arrays.fill(starts, ABSENT);
    try (JsonParser parser = JSON.createParser(record.array, record.from, record.length())) {
      JsonToken first = parser.nextToken();
      if (first == JsonToken.START_ARRAY) {
        return "this is a JSON array, not one object a line; jq -c '.[]' converts it";
      } else if (first != JsonToken.START_OBJECT) {
        return "this is not a JSON object; --lenient keeps such lines";
      }
      walk(parser, "");
      return parser.nextToken() == null
          ? null
          : "more follows the JSON object; --lenient keeps such lines";
    } catch (IOException e) {
      String detail =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
      return "broken JSON ("
          + detail.replaceFirst("(?s)(: | \\().*", "")
          + "); --lenient keeps such lines";
    }
  }

  /**
   * Reads the rest of an object. It goes only as deep as the paths do, and a name may hold dots.
   */
  private void walk(JsonParser parser, String prefix) throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String path = prefix.isEmpty() ? parser.currentName() : prefix + parser.currentName();
      JsonToken value = parser.nextToken();
      boolean leadsOn = false;
      for (int part = 0; part < paths.length; part++) {
        if (paths[part].equals(path)) {
          boolean usable = value.isScalarValue() && value != JsonToken.VALUE_NULL;
          starts[part] = usable ? (int) parser.currentTokenLocation().getByteOffset() : ABSENT;
        } else {
          leadsOn |= paths[part].startsWith(path) && paths[part].charAt(path.length()) == '.';
        }
      }
      if (leadsOn && value == JsonToken.START_OBJECT) {
        walk(parser, path + ".");
      } else {
        parser.skipChildren();
      }
    }
  }

  /** A copy for Jackson in which each byte that is not UTF-8 is a question mark. */
  private static Slice withValidUtf8(Slice record) {
    byte[] copy = Heap.bytes(record.length());
    System.arraycopy(record.array, record.from, copy, 0, copy.length);
    ByteBuffer in = ByteBuffer.wrap(copy);
    CharBuffer out = CharBuffer.allocate(256);
    for (CharsetDecoder decoder = UTF_8.newDecoder(); in.hasRemaining(); out.clear()) {
      if (decoder.decode(in, out, true).isError()) {
        in.put((byte) '?');
      }
    }
    return Slice.of(copy);
  }
}
