package org.urlonce.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.urlonce.bytes.Slice;
import org.urlonce.format.BadRecordException;
import org.urlonce.format.Field;
import org.urlonce.format.Records;

/** What must hold for any bytes as a line of JSON. Jazzer calls it, and so does a property test. */
public final class JsonFuzzer {
  private static final JsonFactory JACKSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(1 << 20)
                  .maxNumberLength(1 << 20)
                  .build())
          .build();

  private JsonFuzzer() {}

  /** Our parser must accept the same lines as Jackson, and find the same value of "u". */
  public static void fuzzerTestOneInput(byte[] data) {
    Field[] fields = Field.array(1);
    JsonValues values = new JsonValues(List.of("u"));
    Slice line =
        new Slice().set(Arrays.copyOf(data, data.length + Records.PADDING), 0, data.length);
    values.names(line);
    String ours;
    try {
      values.find(line, fields);
      ours =
          fields[0].state == Field.State.MISSING
              ? "absent"
              : fields[0].state != Field.State.VALUE ? "" : fields[0].value.toLatin1();
    } catch (BadRecordException e) {
      ours = "broken";
    }
    String text = new String(data, ISO_8859_1);
    String theirs = byJackson(text);
    // Jackson gives characters and we give bytes. The two can differ only where an escape stands
    // for a character outside ASCII.
    if (!text.contains("\\u") || theirs.chars().allMatch(c -> c < 128)) {
      assertThat(ours).as(text).isEqualTo(theirs);
    }
  }

  private static String byJackson(String line) {
    String value = "absent";
    try (JsonParser parser = JACKSON.createParser(line)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return "broken";
      }
      for (; parser.nextToken() == JsonToken.FIELD_NAME; parser.skipChildren()) {
        JsonToken token = parser.nextToken();
        if (parser.currentName().equals("u")) {
          boolean none =
              !token.isScalarValue()
                  || token == JsonToken.VALUE_NULL
                  || (token.isNumeric() && parser.getText().equals("NaN"));
          value = none ? "" : parser.getText().replaceAll("\\A[ \t]+|[ \t]+\\z", "");
        }
      }
      return parser.nextToken() == null ? value : "broken";
    } catch (IOException e) {
      return "broken";
    }
  }
}
