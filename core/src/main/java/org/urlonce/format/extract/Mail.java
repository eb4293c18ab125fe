package org.urlonce.format.extract;

import java.io.IOException;
import java.util.regex.Pattern;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Prefix;

/** Knows mail whose text is encoded. Quoted-printable breaks long URLs, and base64 hides them. */
public final class Mail {
  private static final Pattern FIRST_LINE =
      Pattern.compile(
          "(?i)From \\S+ +\\w{3},? |(From|To|Date|Subject|Received|Return-Path|Delivered-To|Reply-To|Message-ID|MIME-Version"
              + "|Content-[\\w-]+|X-[\\w-]+|ARC-[\\w-]+|DKIM-Signature|Authentication-Results): ");
  private static final Pattern ENCODING =
      Pattern.compile("(?i)Content-Transfer-Encoding:\\s*+(quoted-printable|base64)");

  private Mail() {}

  /** Whether a file with this first line may be a message or a mailbox. */
  public static boolean starts(Slice line) {
    return line.find(' ') < line.to && FIRST_LINE.matcher(line.toLatin1()).lookingAt();
  }

  /** Whether the start of such a file names a transfer encoding. */
  public static boolean isEncoded(Prefix start) throws IOException {
    for (int at = 0; at < Prefix.MOST_BYTES && start.has(at); at = start.nextLine(at)) {
      if (namesEncoding(start.line(at))) {
        return true;
      }
    }
    return false;
  }

  static boolean namesEncoding(Slice line) {
    return !line.isEmpty()
        && (line.array[line.from] | 0x20) == 'c'
        && ENCODING.matcher(line.toLatin1()).lookingAt();
  }
}
