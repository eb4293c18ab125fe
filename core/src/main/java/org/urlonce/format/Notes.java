package org.urlonce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.urlonce.bytes.Bytes;

/**
 * The lines above the records of a file, such as comments. They are written above its output too.
 *
 * @param lines the lines with their line ends, as Latin-1 strings with one character for each byte
 */
public record Notes(List<String> lines) implements Serializable {
  /** The lines before an offset that are not blank. */
  public static Notes before(int offset, Prefix start) throws IOException, BadRecordException {
    List<String> lines = new ArrayList<>();
    for (int at = start.afterLines(0, ""); at < offset; at = start.nextLine(at)) {
      lines.add(start.line(at).toLatin1() + start.lineEnd(at));
    }
    return new Notes(List.copyOf(lines));
  }

  /** The notes of two files that share an output. A line that both have appears once. */
  public Notes join(Notes other) {
    return new Notes(
        Stream.concat(lines.stream(), other.lines.stream().filter(line -> !lines.contains(line)))
            .toList());
  }

  public Bytes text() {
    return new Bytes().add(String.join("", lines).getBytes(ISO_8859_1));
  }
}
