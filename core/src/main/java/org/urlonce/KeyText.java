package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * The one text form of a key, which lists and stores read back as the same key.
 *
 * <p>Nearly every key is its own text. The exception is a key that a line cannot hold, because it
 * has LF or CR in it or starts with a byte-order mark. Those bytes are then percent-encoded, and so
 * is a percent sign that would be taken for the start of such an escape.
 */
public final class KeyText {
  private static final String MARK = "\u00ef\u00bb\u00bf";
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\n\r]|\\A" + MARK + "|%(?=0A|0D|25|EF%BB%BF)");
  private static final Pattern ESCAPES = Pattern.compile("%0A|%0D|%25|\\A%EF%BB%BF");
  private static final HexFormat HEX = HexFormat.of().withPrefix("%").withUpperCase();

  private KeyText() {}

  /** The text of a key, with no line end. It may be the same array. */
  public static byte[] of(byte[] key) {
    String text = new String(key, ISO_8859_1);
    if (text.indexOf('\n') < 0 && text.indexOf('\r') < 0 && !text.startsWith(MARK)) {
      return key;
    }
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(bytes -> HEX.formatHex(bytes.group().getBytes(ISO_8859_1)))
        .getBytes(ISO_8859_1);
  }

  /**
   * The key that a text stands for, if that text was escaped. A URL may contain such escapes of its
   * own, so the unchanged text may be a key too.
   */
  public static byte[] unescaped(byte[] text) {
    String chars = new String(text, ISO_8859_1);
    if (!chars.contains("%0") && !chars.startsWith("%EF")) {
      return text;
    }
    byte[] key =
        ESCAPES
            .matcher(chars)
            .replaceAll(escape -> new String(HEX.parseHex(escape.group()), ISO_8859_1))
            .getBytes(ISO_8859_1);
    return Arrays.equals(of(key), text) ? key : text;
  }
}
