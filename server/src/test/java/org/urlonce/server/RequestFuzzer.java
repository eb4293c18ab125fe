package org.urlonce.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the parser against a plain model, wherever its input is cut. See the script "fuzz". */
public final class RequestFuzzer {
  private static final Pattern COUNT = Pattern.compile("\\*(\\d{1,10})\r\n");
  private static final Pattern LENGTH = Pattern.compile("\\$(\\d{1,10})\r\n");

  private RequestFuzzer() {}

  /** The first byte is the size of the pieces. */
  public static void fuzzerTestOneInput(byte[] data) {
    if (data.length == 0) {
      return;
    }
    List<List<String>> requests = new ArrayList<>();
    RequestParser parser = new RequestParser();
    int step = (data[0] & 0xFF) + 1;
    try {
      for (int at = 1; at < data.length; at += step) {
        ByteBuffer piece = ByteBuffer.wrap(data, at, Math.min(step, data.length - at));
        for (Request request; (request = parser.next(piece)) != null; ) {
          requests.add(request.words.stream().map(bytes -> new String(bytes, ISO_8859_1)).toList());
        }
        assertThat(piece.remaining()).isZero();
      }
    } catch (ProtocolException nonsense) {
      // The model also stops at the first protocol error.
    }
    assertThat(requests).isEqualTo(model(new String(data, 1, data.length - 1, ISO_8859_1)));
  }

  /** A request that is refused has no arguments. */
  private static List<List<String>> model(String text) {
    List<List<String>> requests = new ArrayList<>();
    for (String rest = text; rest.contains("\n"); ) {
      List<String> arguments = new ArrayList<>();
      String line = rest.substring(0, rest.indexOf('\n') + 1);
      rest = rest.substring(line.length());
      Matcher count = COUNT.matcher(line);
      if (count.matches()) {
        while (arguments.size() < Long.parseLong(count.group(1))) {
          Matcher length = LENGTH.matcher(rest);
          long end =
              length.lookingAt() ? length.end() + Long.parseLong(length.group(1)) : Long.MAX_VALUE;
          if (end > rest.length() || !rest.startsWith("\r\n", (int) end)) {
            return requests;
          }
          arguments.add(rest.substring(length.end(), (int) end));
          rest = rest.substring((int) end + 2);
        }
      } else if (line.startsWith("*")) {
        return requests;
      } else if (line.contains("\"") || line.contains("'")) {
        requests.add(List.of());
      } else {
        Pattern.compile("[^ \t\n\r\f]+")
            .matcher(line)
            .results()
            .forEach(word -> arguments.add(word.group()));
      }
      if (!arguments.isEmpty()) {
        requests.add(arguments);
      }
    }
    return requests;
  }
}
