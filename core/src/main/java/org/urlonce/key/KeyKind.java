package org.urlonce.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.url.BareHost;

/** What a key looks like. Keys of different kinds are never equal. */
public enum KeyKind {
  URL("URLs"),
  HOST("hosts, or URLs with no scheme"),
  PATH("paths"),
  /** The key holds a URL, host or path among other words, cells or quotes. */
  TEXT("text that holds more than a URL"),
  OTHER("no URLs");

  private static final long HTTPS = Words.getLong("https://".getBytes(US_ASCII), 0);
  private static final byte[] DOMAIN_MARK = "domain:".getBytes(US_ASCII);
  private static final long COMMAS = Words.repeat(',');
  private static final long BARS = Words.repeat('|');

  /** With these bits set, ; and [ both become an opening brace, so one comparison finds either. */
  private static final long CASE_BITS = Words.repeat(0x60);

  private static final long BRACES = Words.repeat('{');

  private final String plural;

  KeyKind(String plural) {
    this.plural = plural;
  }

  /** What a message calls keys of this kind. */
  public String plural() {
    return plural;
  }

  public static KeyKind of(Slice key) {
    int end = firstBreak(key);
    KeyKind kind = ofWord(key.array, key.from, end);
    if (kind != OTHER) {
      return end == key.to || goesOn(key, end) ? kind : TEXT;
    }
    return holdsOne(key) ? TEXT : OTHER;
  }

  /** The kind of a key's first word or cell, which is never {@link #TEXT}. */
  public static KeyKind ofStart(Slice key) {
    return ofWord(key.array, key.from, firstBreak(key));
  }

  private static KeyKind ofWord(byte[] text, int from, int to) {
    if (to - from >= Long.BYTES && Words.getLong(text, from) == HTTPS) {
      return URL;
    }
    int at = from;
    while (at < to
        && (isLetter(text[at]) || (at > from && "+-.0123456789".indexOf(text[at]) >= 0))) {
      at++;
    }
    if (at > from && at + 2 < to && text[at] == ':' && text[at + 1] == '/' && text[at + 2] == '/') {
      return URL;
    }
    return BareHost.starts(new Slice().set(text, from, to))
        ? HOST
        : from < to && text[from] == '/' ? PATH : OTHER;
  }

  /** The first byte that may end a URL among other text: white space, a separator or a bracket. */
  private static int firstBreak(Slice key) {
    byte[] text = key.array;
    int at = key.from;
    while (at + Long.BYTES <= key.to && !mayBreak(Words.getLong(text, at))) {
      at += Long.BYTES;
    }
    // The last word overlaps bytes before it. This spares most keys the loop over single bytes.
    if (at > key.from
        && at + Long.BYTES > key.to
        && !mayBreak(Words.getLong(text, key.to - Long.BYTES))) {
      return key.to;
    }
    while (at < key.to && !isBreak(text[at])) {
      at++;
    }
    return at;
  }

  private static boolean mayBreak(long word) {
    return (Words.below(word, '!')
            | Words.equal(word, COMMAS)
            | Words.equal(word, BARS)
            | Words.equal(word | CASE_BITS, BRACES))
        != 0;
  }

  private static boolean isBreak(byte c) {
    return (c & 0xFF) <= ' ' || c == ',' || c == ';' || c == '|' || c == '[';
  }

  /** Whether what follows a break is more of the same URL. URLs do hold spaces and commas. */
  private static boolean goesOn(Slice key, int at) {
    byte[] text = key.array;
    Slice rest = new Slice().set(text, at, key.to);
    if (Words.find(text, at, key.to, '\t', '"') < key.to || holdsScheme(rest)) {
      return false;
    } else if (endsInFileName(rest)) {
      return true;
    } else if (rest.find(' ') < key.to) {
      return false;
    } else if (text[at] == '[') {
      // %20[ starts a crawler's note after the URL: the URL rules have escaped the space.
      return at < key.from + 3 || !new Slice().set(text, at - 3, at).toLatin1().equals("%20");
    }
    return Words.find(text, key.from, key.to, '=', '@') < key.to
        || Words.find(text, key.from, at, '?', '?') < at
        || (at + 1 < key.to && "_-+%".indexOf(text[at + 1]) >= 0);
  }

  private static boolean endsInFileName(Slice text) {
    int dot = text.to - 1;
    while (dot > text.from && isLetter(text.array[dot])) {
      dot--;
    }
    return text.array[dot] == '.' && text.to - dot >= 3 && text.to - dot <= 5;
  }

  /** Whether a text holds "://". The first slash may be escaped, as JSON allows. */
  public static boolean holdsScheme(Slice text) {
    byte[] bytes = text.array;
    for (int at = text.find(':');
        at + 2 < text.to;
        at = Words.find(bytes, at + 1, text.to, ':', ':')) {
      if ((bytes[at + 1] == '/' || bytes[at + 1] == '\\') && bytes[at + 2] == '/') {
        return true;
      }
    }
    return false;
  }

  private static boolean holdsOne(Slice key) {
    boolean holds = holdsScheme(key) || key.startsWith(DOMAIN_MARK);
    for (int start = key.from, at = start; !holds && at <= key.to; at++) {
      if (at == key.to
          || isBreak(key.array[at])
          || "\"'<>()]*^".indexOf(key.array[at]) >= 0
          || (at == start && key.array[at] == '.')) {
        holds = at - start > 1 && ofWord(key.array, start, at) != OTHER;
        start = at + 1;
      }
    }
    return holds;
  }

  private static boolean isLetter(byte c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  }
}
