package org.urlonce.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.IDNA;
import com.ibm.icu.util.ICUException;
import java.util.EnumSet;
import java.util.Set;
import org.urlonce.bytes.Bytes;

/** UTS 46, as the URL Standard uses it. ICU is loaded with this class, at the first such host. */
final class UnicodeHosts {
  /** Far past the 253 bytes that DNS allows. It keeps ICU's time and memory small. */
  private static final int LONGEST = 16 << 10;

  private static final IDNA UTS_46 =
      IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII | IDNA.CHECK_BIDI | IDNA.CHECK_CONTEXTJ);

  /** The standard turns off CheckHyphens and VerifyDnsLength. */
  private static final Set<IDNA.Error> ALLOWED =
      EnumSet.of(
          IDNA.Error.LEADING_HYPHEN,
          IDNA.Error.TRAILING_HYPHEN,
          IDNA.Error.HYPHEN_3_4,
          IDNA.Error.EMPTY_LABEL,
          IDNA.Error.LABEL_TOO_LONG,
          IDNA.Error.DOMAIN_NAME_TOO_LONG);

  private UnicodeHosts() {}

  /**
   * Replaces a UTF-8 domain with its ASCII form, or returns false. Bytes that are not UTF-8 decode
   * to U+FFFD, which no domain may hold, so they never make two hosts equal.
   */
  static boolean toAscii(Bytes domain) {
    if (domain.length() > LONGEST) {
      return false;
    }
    IDNA.Info info = new IDNA.Info();
    StringBuilder ascii = new StringBuilder();
    try {
      UTS_46.nameToASCII(new String(domain.array(), 0, domain.length(), UTF_8), ascii, info);
    } catch (ICUException labelTooLongToEncode) {
      return false;
    }
    domain.clear().add(ascii.toString().getBytes(UTF_8));
    return ALLOWED.containsAll(info.getErrors());
  }
}
