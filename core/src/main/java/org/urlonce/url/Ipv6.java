package org.urlonce.url;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.urlonce.bytes.Bytes;

/** IPv6 addresses. They are rare in URL lists, so this works on strings. */
final class Ipv6 {
  private static final int PIECES = 8;
  private static final int LONGEST = 45;
  private static final Pattern PIECE = Pattern.compile("[0-9a-fA-F]{1,4}");
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern DOTTED =
      Pattern.compile(String.join("\\.", Collections.nCopies(4, OCTET)));

  private Ipv6() {}

  /** Adds the shortest form of what stood between the brackets, in brackets, or returns false. */
  static boolean parse(byte[] text, int from, int to, Bytes out) {
    if (to - from > LONGEST) {
      return false;
    }
    String address = new String(text, from, to - from, ISO_8859_1);
    int gap = address.indexOf("::");
    List<Integer> pieces = new ArrayList<>();
    if (gap >= 0 && !addPieces(address.substring(0, gap), false, pieces)) {
      return false;
    }
    int before = pieces.size();
    if (!addPieces(gap < 0 ? address : address.substring(gap + 2), true, pieces)
        || (gap < 0 ? pieces.size() != PIECES : pieces.size() >= PIECES)) {
      return false;
    }
    pieces.addAll(before, Collections.nCopies(PIECES - pieces.size(), 0));
    out.add(("[" + shortest(pieces) + "]").getBytes(US_ASCII));
    return true;
  }

  private static boolean addPieces(String text, boolean mayEndDotted, List<Integer> pieces) {
    String[] parts = text.isEmpty() ? new String[0] : text.split(":", -1);
    for (int i = 0; i < parts.length; i++) {
      Matcher dotted = DOTTED.matcher(parts[i]);
      if (PIECE.matcher(parts[i]).matches()) {
        pieces.add(Integer.parseInt(parts[i], 16));
      } else if (mayEndDotted && i == parts.length - 1 && dotted.matches()) {
        for (int group = 1; group <= 3; group += 2) {
          pieces.add(
              Integer.parseInt(dotted.group(group)) << 8
                  | Integer.parseInt(dotted.group(group + 1)));
        }
      } else {
        return false;
      }
    }
    return true;
  }

  /** Leaves out the first of the longest runs of two or more zeros. */
  private static String shortest(List<Integer> pieces) {
    for (int zeros = PIECES; zeros >= 2; zeros--) {
      int at = Collections.indexOfSubList(pieces, Collections.nCopies(zeros, 0));
      if (at >= 0) {
        return join(pieces.subList(0, at)) + "::" + join(pieces.subList(at + zeros, PIECES));
      }
    }
    return join(pieces);
  }

  private static String join(List<Integer> pieces) {
    return pieces.stream().map(Integer::toHexString).collect(Collectors.joining(":"));
  }
}
