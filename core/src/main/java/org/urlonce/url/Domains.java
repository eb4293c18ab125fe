package org.urlonce.url;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;

/** Finds registered domains by the Public Suffix List. The list is loaded with this class. */
public final class Domains {
  /** The build copies it from HttpClient, whose own matcher takes strings where we have bytes. */
  private static final String LIST = "effective_tld_names.dat";

  private static final long SUFFIX = 1;

  /** Each name just below this one is a suffix. */
  private static final long WILDCARD = 2;

  /** This name is no suffix, in spite of a wildcard. */
  private static final long EXCEPTION = 4;

  private static final KeyHash HASH = KeyHash.random();

  /**
   * The names in the Public Suffix List and all their parent domains, so that a search from the
   * right can end at its first miss.
   */
  private static final KeyTable RULES = Uncheck.get(Domains::load);

  private Domains() {}

  /** Narrows a host to its registered domain. An address, or a suffix itself, stays as it is. */
  public static void narrow(Slice host, Slice scratch) {
    if (Hosts.isAddress(host)) {
      return;
    }
    int suffix = host.to;
    long above = WILDCARD;
    for (int end = host.to; end > host.from && above >= 0; end = scratch.from - 1) {
      scratch.set(host.array, Hosts.labelStart(host, end), host.to);
      long rule = RULES.peek(HASH.of(scratch), scratch);
      long kinds = Math.max(0, rule);
      if ((kinds & EXCEPTION) != 0) {
        host.from = scratch.from;
        return;
      }
      suffix = (kinds & SUFFIX) != 0 || (above & WILDCARD) != 0 ? scratch.from : suffix;
      above = rule;
    }
    host.from = suffix > host.from ? Hosts.labelStart(host, suffix - 1) : host.from;
  }

  /** Whether a label in lower case is a top-level domain. */
  public static boolean isTopLevel(Slice label) {
    return RULES.peek(HASH.of(label), label) >= 0;
  }

  private static KeyTable load() throws IOException {
    KeyTable rules = new KeyTable(1, 1 << 20);
    for (String line : IOUtils.toString(Domains.class.getResource(LIST), UTF_8).lines().toList()) {
      if (!line.isBlank() && !line.startsWith("//")) {
        long kind = line.startsWith("!") ? EXCEPTION : line.startsWith("*.") ? WILDCARD : SUFFIX;
        String name = line.substring(kind == EXCEPTION ? 1 : kind == WILDCARD ? 2 : 0).strip();
        boolean isAscii = name.getBytes(UTF_8).length == name.length();
        add(
            Slice.of(
                (isAscii ? name : java.net.IDN.toASCII(name, java.net.IDN.ALLOW_UNASSIGNED))
                    .getBytes(US_ASCII)),
            kind,
            rules);
      }
    }
    return rules;
  }

  private static void add(Slice name, long kind, KeyTable rules) {
    for (; name.from < name.to; name.from = name.find('.') + 1, kind = 0) {
      if (!rules.find(HASH.of(name), name)) {
        rules.add(HASH.of(name), name);
        rules.setValue(0, 0);
      }
      rules.setValue(0, rules.value(0) | kind);
    }
  }
}
