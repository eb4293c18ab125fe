package org.urlonce.format.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.HexFormat;
import java.util.stream.IntStream;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.format.Field;

/** Reads the bytes of a JSON value that is known to be well formed, and writes strings. */
public final class JsonScalar {
  private JsonScalar() {}

  /**
   * Narrows a field that starts with a JSON value to just that value. NaN counts as null. An array
   * is left as it is, with all that follows it.
   */
  static void read(Field field) {
    Slice value = field.value;
    byte[] bytes = value.array;
    int at = value.from;
    if (bytes[at] == '[') {
      field.state = Field.State.ARRAY;
    } else if (bytes[at] == '{' || bytes[at] == 'n') {
      field.clear(bytes[at] == '{' ? Field.State.OBJECT : Field.State.NULL);
    } else if (bytes[at] == '"') {
      readString(field);
    } else {
      while (bytes[at] > ' ' && bytes[at] != ',' && bytes[at] != '}' && bytes[at] != ']') {
        at++;
      }
      value.to = at;
      field.type = Field.Type.NUMBER;
      field.state = bytes[value.from] == 'N' ? Field.State.NULL : field.state;
    }
  }

  private static void readString(Field field) {
    Slice value = field.value;
    byte[] bytes = value.array;
    boolean escaped = false;
    int at = Words.find(bytes, ++value.from, value.to, '"', '\\');
    for (; bytes[at] != '"'; at = Words.find(bytes, at + 2, value.to, '"', '\\')) {
      escaped = true;
    }
    value.to = at;
    if (escaped) {
      value.set(unescape(value, field.scratch.clear()));
    }
    value.trim();
  }

  /** Appends a text as a JSON string, quoted and escaped. */
  static Bytes addString(Slice text, Bytes out) {
    out.add('"');
    for (int at = text.from; at < text.to; at++) {
      byte c = text.array[at];
      if (c >= 0 && c < ' ') {
        out.add(("\\u00" + HexFormat.of().toHexDigits(c)).getBytes(US_ASCII));
      } else {
        (c == '"' || c == '\\' ? out.add('\\') : out).add(c);
      }
    }
    return out.add('"');
  }

  /** Whether each escape in the text of a string is whole. */
  public static boolean isWellEscaped(Slice text) {
    for (int at = text.from;
        (at = Words.find(text.array, at, text.to, '\\', '\\')) < text.to;
        at += 2) {
      int end = at + (at + 1 < text.to && text.array[at + 1] == 'u' ? 6 : 2);
      if (end > text.to
          || !IntStream.range(at + 2, end)
              .allMatch(digit -> HexFormat.isHexDigit(text.array[digit]))) {
        return false;
      }
    }
    return true;
  }

  /** The content of a JSON string, unescaped. */
  static String text(Slice escaped) {
    return new Slice().set(unescape(escaped, new Bytes())).toString();
  }

  /** Appends the content of a JSON string, unescaped. */
  public static Bytes unescape(Slice text, Bytes out) {
    byte[] bytes = text.array;
    out.ensure(text.length());
    for (int at = text.from; at < text.to; at++) {
      if (bytes[at] != '\\') {
        out.add(bytes[at]);
      } else if (bytes[++at] != 'u') {
        int control = "bfnrt".indexOf(bytes[at]);
        out.add(control < 0 ? bytes[at] : "\b\f\n\r\t".charAt(control));
      } else {
        char unit = unitAt(bytes, at + 1);
        at += 4;
        boolean pair =
            at + 6 < text.to
                && bytes[at + 1] == '\\'
                && bytes[at + 2] == 'u'
                && Character.isSurrogatePair(unit, unitAt(bytes, at + 3));
        addUtf8(pair ? Character.toCodePoint(unit, unitAt(bytes, at + 3)) : unit, out);
        at += pair ? 6 : 0;
      }
    }
    return out;
  }

  private static char unitAt(byte[] bytes, int at) {
    return (char) Integer.parseInt(new String(bytes, at, 4, US_ASCII), 16);
  }

  /** The JDK's encoder would turn all lone surrogates into one question mark. */
  private static void addUtf8(int codePoint, Bytes out) {
    if (codePoint < 0x80) {
      out.add(codePoint);
      return;
    }
    int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    out.add(0xFF80 >> following | codePoint >> (6 * following));
    while (following-- > 0) {
      out.add(0x80 | (codePoint >> (6 * following) & 0x3F));
    }
  }
}
