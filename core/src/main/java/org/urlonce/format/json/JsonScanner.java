package org.urlonce.format.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.Lines;

/**
 * Checks JSON (RFC 8259) in place, and finds where its values end. It decodes nothing, so any bytes
 * may stand in a string, of any length, and it makes no garbage. It also takes the NaN and Infinity
 * that Python writes.
 *
 * <p>Most methods take the offset where a token or value starts, and return the offset where it
 * ends. On a syntax error they return the bitwise complement of the error's offset, which is
 * negative. If the text is cut short, the error's offset is the end of the text.
 */
public final class JsonScanner {
  private static final long QUOTES = Words.repeat('"');
  private static final long BACKSLASHES = Words.repeat('\\');
  private static final byte[][] WORDS =
      Stream.of(
              "true", "false", "null", "NaN", "Infinity", "-Infinity", "+Infinity", "-INF", "+INF")
          .map(word -> word.getBytes(US_ASCII))
          .toArray(byte[][]::new);

  /** For each value that is open, whether it is an object and not an array. */
  private final BitSet isObject = new BitSet();

  private byte[] bytes = {};
  private int to;

  public JsonScanner over(Slice text) {
    bytes = text.array;
    to = text.to;
    return this;
  }

  /** The byte at an offset, or 0 past the end. */
  public int peek(int at) {
    return at < to ? bytes[at] : 0;
  }

  /** Skips white space. A negative offset, which stands for an error, is returned unchanged. */
  public int space(int at) {
    while (at >= 0
        && at < to
        && bytes[at] <= ' '
        && (bytes[at] == ' ' || bytes[at] == '\t' || Lines.isEnd(bytes[at]))) {
      at++;
    }
    return at;
  }

  /** Skips the colon after a name, and the white space around the colon. */
  int colon(int at) {
    at = space(at);
    return peek(at) == ':' ? space(at + 1) : ~at;
  }

  /** Skips a value of any depth. */
  public int value(int at) {
    int depth = 0;
    while (at >= 0) {
      int first = peek(at);
      if (first != '{' && first != '[') {
        at = scalar(at, first);
      } else if (peek(space(at + 1)) == (first == '{' ? '}' : ']')) {
        at = space(at + 1) + 1;
      } else {
        isObject.set(depth++, first == '{');
        at = member(at, depth);
        continue;
      }
      for (; at >= 0 && depth > 0 && peek(space(at)) != ','; depth--) {
        at = space(at);
        at = peek(at) == (isObject.get(depth - 1) ? '}' : ']') ? at + 1 : ~at;
      }
      if (at < 0 || depth == 0) {
        return at;
      }
      at = member(space(at), depth);
    }
    return at;
  }

  int string(int at) {
    if (peek(at) != '"') {
      return ~at;
    }
    for (at++; at >= 0; at = escape(at + 1)) {
      at = plainText(at);
      if (peek(at) != '\\') {
        return peek(at) == '"' ? at + 1 : ~at;
      }
    }
    return at;
  }

  /**
   * Skips an opening bracket or a comma, and in an object the name after it, up to the next value.
   */
  private int member(int at, int depth) {
    if (!isObject.get(depth - 1)) {
      return space(at + 1);
    }
    at = string(space(at + 1));
    return at < 0 ? at : colon(at);
  }

  private int scalar(int at, int first) {
    if (first == '"') {
      return string(at);
    }
    int start = first == '-' ? at + 1 : at;
    return isDigit(start) ? number(start) : word(at);
  }

  private int plainText(int at) {
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = Words.getLong(bytes, at);
      long marks =
          Words.equal(word, QUOTES) | Words.equal(word, BACKSLASHES) | Words.below(word, ' ');
      if (marks != 0) {
        return at + Words.first(marks);
      }
    }
    while (at < to && bytes[at] != '"' && bytes[at] != '\\' && (bytes[at] & 0xFF) >= ' ') {
      at++;
    }
    return at;
  }

  private int escape(int at) {
    return switch (peek(at)) {
      case '"', '\\', '/', 'b', 'f', 'n', 'r', 't' -> at + 1;
      case 'u' -> {
        int end = at + 1;
        while (end < at + 5 && HexFormat.isHexDigit(peek(end))) {
          end++;
        }
        yield end == at + 5 ? end : ~end;
      }
      default -> ~at;
    };
  }

  private int number(int at) {
    at = peek(at) == '0' ? at + 1 : digits(at);
    if (peek(at) == '.') {
      at = digits(at + 1);
    }
    if (at >= 0 && (peek(at) | 0x20) == 'e') {
      at = digits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1);
    }
    return at;
  }

  private int digits(int at) {
    int end = at;
    while (isDigit(end)) {
      end++;
    }
    return end > at ? end : ~at;
  }

  private boolean isDigit(int at) {
    return peek(at) >= '0' && peek(at) <= '9';
  }

  private int word(int at) {
    int longest = 0;
    for (byte[] word : WORDS) {
      int shared = Words.shared(bytes, at, word, 0, Math.min(word.length, to - at));
      if (shared == word.length) {
        return at + shared;
      }
      longest = Math.max(longest, shared);
    }
    return ~(at + longest);
  }

  /** The members of an object by name, or of an array by index. Each value is its raw JSON text. */
  public static Map<String, String> members(String text) {
    Slice all = Slice.of(text.getBytes(UTF_8));
    JsonScanner json = new JsonScanner().over(all);
    Map<String, String> members = new LinkedHashMap<>();
    int at = json.space(0);
    boolean isObject = json.peek(at) == '{';
    for (int separator = isObject ? '{' : '[';
        at >= 0 && json.peek(at) == separator;
        separator = ',') {
      int name = json.space(at + 1);
      int nameEnd = isObject ? json.string(name) : name;
      int value = isObject && nameEnd >= 0 ? json.colon(nameEnd) : nameEnd;
      int end = json.value(value);
      if (end >= 0) {
        members.put(
            isObject
                ? JsonScalar.text(new Slice().set(all.array, name + 1, nameEnd - 1))
                : Integer.toString(members.size()),
            new Slice().set(all.array, value, end).toString());
      }
      at = json.space(end);
    }
    return members;
  }
}
