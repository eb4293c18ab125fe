package org.urlonce.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RequestParserTest {
  private static final List<String> PARTS =
      List.of(
          "*1\r\n$2\r\nab\r\n",
          "*2\r\n$0\r\n\r\n$3\r\n\r\n*\r\n",
          "PING a\r\n",
          "*0\r\n",
          "\r\n",
          "*2\r\n",
          "$1\r\n",
          "a",
          "'",
          "\n",
          "*-1\r\n",
          "$99999999999\r\n");

  @Test
  void itAgreesWithAModelWhereverItsInputIsCut() {
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      StringBuilder text = new StringBuilder().append((char) random.nextInt(20));
      for (int part = 0; part < 8; part++) {
        text.append(PARTS.get(random.nextInt(random.nextBoolean() ? 5 : PARTS.size())));
      }
      RequestFuzzer.fuzzerTestOneInput(text.toString().getBytes(ISO_8859_1));
    }
  }
}
