package org.urlonce.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.url.Hosts;
import org.urlonce.url.Page;

/**
 * Parses the lines of a block list into the entries of a {@link BlockList}. A line in an unknown
 * syntax is refused, so that no line covers more or less than it says.
 */
public final class BlockLine {
  private static final String UNKNOWN =
      "this is no host name, *.name, host with a path, URL, range of addresses or entry of a hosts file";

  /** A lookup recurses once for each parameter of an entry, so this limit protects the stack. */
  private static final int MOST_PARAMETERS = 200;

  private static final Pattern WHOLE_HOST =
      Pattern.compile("(?i)\\|\\|([^/?#:@]+)\\^|domain:([^/?#:@]+)");
  private static final Pattern NOWHERE = Pattern.compile("0|0\\.0\\.0\\.0|127\\..*|::1?");

  /** A scheme, and then a host, maybe a user before it, and the port and path that may follow. */
  private static final Pattern URL =
      Pattern.compile("(?s)(?:[A-Za-z][\\w+.-]*|\\*)://(?:[^/?#]*@)?(\\[[^/]*]|[^/?#:]*)(.*)");

  /** What only an ad blocker's list has. */
  private static final Pattern AD_BLOCKER =
      Pattern.compile("(?i)\\[Adblock|(@@)?\\|\\||! ?(Title|Expires):");

  private static final Pattern RANGE = Pattern.compile("([\\d.]+)/([12]?\\d|3[0-2]|255\\.[\\d.]+)");
  private static final Pattern PAGE =
      Pattern.compile("(?s)(?:\\*?\\.)?(([^/?#:@]+|\\[[^/]+])(:\\d+)?([/?].*)?)");

  /**
   * Syntax that we refuse: an ad blocker's wildcards, anchors, options and element-hiding rules,
   * and IPv6 ranges.
   */
  private static final Pattern FILTER_SYNTAX =
      Pattern.compile("[*^]|]/\\d+$|\\|$|\\$~?[a-z][a-z-]*(?:[,=]|$)|#[@?$%]?#");

  private final Hosts hosts = new Hosts(true);
  private final Page page = new Page();
  private final Slice word = new Slice();
  private final Slice host = new Slice();
  private final Bytes entry = new Bytes();
  private final List<byte[]> entries = new ArrayList<>();

  /** A line that cannot be read. The message says why. */
  public static final class Fault extends Exception {
    private static final long serialVersionUID = 1;

    private Fault(String message) {
      super(message, null, false, false);
    }
  }

  /** The entries for a line. They are valid until the next call. */
  public List<byte[]> read(Slice line) throws Fault {
    entries.clear();
    if (takeWord(line.trim()).isEmpty()
        || word.array[word.from] == '!'
        || (word.array[word.from] == '[' && word.toLatin1().matches("(?i)\\[Adblock.*"))) {
      return entries;
    }
    Slice first = new Slice().set(word);
    if (!takeWord(line).isEmpty()) {
      readHostsFile(first, line);
    } else if (isName(first)) {
      readName(first);
    } else {
      readOther(first.toLatin1());
    }
    return entries;
  }

  /** Whether a line shows that its file is an ad blocker's, in which ! starts a comment. */
  public static boolean isOfAdBlocker(Slice line) {
    return !line.isEmpty()
        && "[@|!".indexOf(line.array[line.from]) >= 0
        && AD_BLOCKER.matcher(line.toLatin1()).lookingAt();
  }

  /** Whether a line is a ! with a host name right after it, as people write an exception. */
  public static boolean looksLikeException(Slice line) {
    if (line.length() < 2 || line.array[line.from] != '!') {
      return false;
    }
    Slice name = new Slice().set(line.array, line.from + 1, line.to);
    name.from += name.array[name.from] == '*' ? 1 : 0;
    name.from += !name.isEmpty() && name.array[name.from] == '.' ? 1 : 0;
    KeyKind kind = KeyKind.ofStart(name);
    return kind == KeyKind.HOST || kind == KeyKind.URL;
  }

  /** Takes the next word off a line. A comment ends the line, and gives an empty word. */
  private Slice takeWord(Slice line) {
    line.to = !line.isEmpty() && line.array[line.from] == '#' ? line.from : line.to;
    line.from =
        word.set(line.array, line.from, Words.find(line.array, line.from, line.to, ' ', '\t')).to;
    line.trim();
    return word;
  }

  private void readHostsFile(Slice address, Slice rest) throws Fault {
    require(
        address.find(':') < address.to
            ? address.find('/') == address.to
            : hosts.find(address, host) && Hosts.isAddress(host));
    boolean leadsNowhere = NOWHERE.matcher(address.toLatin1()).matches();
    do {
      require(isName(word));
      boolean hasStar = withoutStar(word);
      // Two addresses on a line are likely a range, unless the first is 0.0.0.0 or a loopback.
      require(!Hosts.isAddress(findName(word)) || leadsNowhere);
      if (hasStar) {
        entries.add(host.toArray());
      } else {
        addMachine();
      }
    } while (!takeWord(rest).isEmpty());
  }

  private void readName(Slice name) throws Fault {
    boolean hasStar = withoutStar(name);
    findName(name);
    if (!hasStar && isOneWord()) {
      throw new Fault(
          "'" + host + "' is one word; write *." + host + " to cover a whole top-level domain");
    }
    entries.add(host.toArray());
  }

  private void readOther(String text) throws Fault {
    Matcher wholeHost = WHOLE_HOST.matcher(text);
    Matcher url = URL.matcher(text);
    Matcher range = RANGE.matcher(text);
    if (wholeHost.matches()) {
      Slice name = bytes(requireNonNullElse(wholeHost.group(1), wholeHost.group(2)));
      withoutStar(name);
      entries.add(findName(name).toArray());
    } else if (url.matches()) {
      readUrl(url.group(1), url.group(2));
    } else if (range.matches()) {
      readRange(range.group(1), range.group(2));
    } else {
      readPage(text);
    }
  }

  /** Reads a line that has a scheme. {@code rest} is what follows its host. */
  private void readUrl(String name, String rest) throws Fault {
    Slice site = bytes(name);
    require(!site.isEmpty());
    if (rest.isEmpty() || rest.equals("/") || rest.equals("/*")) {
      boolean hasStar = withoutStar(site);
      findHost(site);
      if (hasStar) {
        entries.add(host.toArray());
      } else {
        addMachine();
      }
    } else if (rest.endsWith("/*")) {
      readPage(name + rest);
    } else {
      throw new Fault(
          "this URL may mean its whole site or only that part; write "
              + site
              + " for the site, or "
              + bytes(name + rest)
              + " for the part."
              + " urlonce --by host --print-key FILE turns a file of URLs into hosts");
    }
  }

  /** Reads a host with a port or a path. A star after the path's last slash adds nothing. */
  private void readPage(String text) throws Fault {
    Matcher parts =
        PAGE.matcher(text.matches("[^?#]*/\\*") ? text.substring(0, text.length() - 1) : text);
    require(parts.matches() && !FILTER_SYNTAX.matcher(parts.group(1)).find());
    findName(bytes(parts.group(2)));
    require(!isOneWord());
    addPage(page.of(bytes(parts.group(1))), parts.group(3) != null);
  }

  private void readRange(String start, String length) throws Fault {
    require(length.length() <= 2 && Hosts.isAddress(findName(bytes(start))));
    int address = BlockList.addressOf(host);
    int bits = Integer.parseInt(length);
    if (Integer.numberOfTrailingZeros(address) < Integer.SIZE - bits) {
      throw new Fault("no range of /" + bits + " starts at " + host);
    }
    entries.add(BlockList.addRange(address, bits, entry.clear()).toArray());
  }

  private void addPage(Page found, boolean hasPort) throws Fault {
    require(!hasPort || found.port() >= 0);
    entry.clear().add(host);
    byte[] site = (hasPort ? entry.add(':').addDecimal(found.port()) : entry).toArray();
    if (!found.path().isEmpty() || found.hasQueryOrFragment()) {
      entries.add(entry.add('/').toArray());
    }
    entry.clear().add(site).add(found.path());
    if (found.hasQueryOrFragment()) {
      require(found.parameters().size() <= MOST_PARAMETERS);
      entries.add(entry.add('?').toArray());
      found
          .parameters()
          .forEach(each -> entries.add(entry.add(each.getBytes(ISO_8859_1)).add('&').toArray()));
      entry.add('$');
    }
    entries.add(entry.toArray());
  }

  /**
   * Adds the current host. A one-word name such as dev covers only that host, and not the top-level
   * domain of that name.
   */
  private void addMachine() {
    entries.add((isOneWord() ? entry.clear().add('=') : entry.clear()).add(host).toArray());
  }

  private boolean isOneWord() {
    return Words.find(host.array, host.from, host.to, '.', '[') == host.to
        && !host.toLatin1().equals("localhost");
  }

  /**
   * Finds the host in a name, and refuses a shortened address. A browser would take 10.1 for one
   * address, but in a block list it more likely means all that start with 10.1.
   */
  private Slice findName(Slice name) throws Fault {
    findHost(name);
    require(!Hosts.isAddress(host) || host.array[host.from] == '[' || host.sameBytes(name));
    return host;
  }

  private void findHost(Slice text) throws Fault {
    require(hosts.find(text, host));
    // A browser would accept a comma or a star in a name, but here it signals another syntax.
    for (int at = host.from; at < host.to; at++) {
      byte c = host.array[at];
      require((c >= 'a' && c <= 'z') || (c >= '-' && c <= ':') || c == '_' || c == '[' || c == ']');
    }
  }

  private static boolean isName(Slice text) {
    for (int at = text.from; at < text.to; at++) {
      if ("/\\?#:@|".indexOf(text.array[at]) >= 0) {
        return false;
      }
    }
    return true;
  }

  /** Takes "*." or a dot off the start of a name, and says whether there was one. */
  private static boolean withoutStar(Slice name) {
    int star = name.length() > 1 && name.array[name.from] == '*' ? 1 : 0;
    boolean hasDot = name.array[name.from + star] == '.';
    name.from += hasDot ? star + 1 : 0;
    return hasDot;
  }

  private static Slice bytes(String text) {
    return Slice.of(text.getBytes(ISO_8859_1));
  }

  private static void require(boolean isSound) throws Fault {
    if (!isSound) {
      throw new Fault(UNKNOWN);
    }
  }
}
