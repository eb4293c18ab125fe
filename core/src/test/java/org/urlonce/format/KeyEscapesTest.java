package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

class KeyEscapesTest {
  @Test
  void aKeyWrittenInPartsIsItsText() {
    List<String> pieces =
        List.of(
            "a", "\n", "\r", "\t", "%", "%0A", "%25", "%EF%BB%BF", "\u00ef\u00bb\u00bf", "\u00ef");
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      byte[] key =
          random
              .ints(random.nextInt(6), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining())
              .getBytes(ISO_8859_1);
      KeyEscapes escapes = new KeyEscapes(Slice.of(key), '\t');
      int cut = random.nextInt(key.length + 1);
      assertThat(
              new Slice()
                  .set(escapes.add(cut, key.length, escapes.add(0, cut, new Bytes())))
                  .toLatin1())
          .isEqualTo(new String(KeyText.of(key), ISO_8859_1).replace("\t", "%09"));
    }
  }
}
