package org.urlonce.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.url.Hosts;
import org.urlonce.url.Page;

/**
 * The hosts, pages and ranges of addresses that some block lists cover. Once it is filled, all
 * threads may query it.
 *
 * <p>All entries are texts in one set. A URL's host and each of its parent domains are looked up in
 * that set. Below, a "site" is a host or domain, optionally with a colon and a port.
 *
 * <pre>
 * example.com            the site and all under it
 * =printer               just that host
 * example.com/           the site has entries for pages
 * example.com/games      that path and all under it
 * example.com/v?a=1&amp;     some entries start with these sorted parameters
 * example.com/v?a=1&amp;$    that page, with these parameters or more
 * %, bits, address       a range of IPv4 addresses
 * </pre>
 */
public final class BlockList implements Serializable {
  private static final long serialVersionUID = 1;

  private transient KeyHash hash = KeyHash.random();
  private transient KeyTable entries;

  /**
   * The lengths that entries have. A text of any other length is not hashed, which keeps the time
   * for a lookup from growing with the square of the URL's length.
   */
  private final BitSet lengths = new BitSet();

  /** For each range, how many leading bits its addresses share. */
  private final BitSet rangeBits = new BitSet();

  private boolean hasPages;
  private boolean hasPorts;

  /** An empty block list, whose table has pages of a size that suits {@code budget} bytes. */
  public BlockList(long budget) {
    entries = new KeyTable(0, budget / 4);
  }

  /** Adds an entry that a {@link BlockLine} has made. */
  public void add(Slice entry) {
    long hashed = hash.of(entry);
    if (!entries.find(hashed, entry)) {
      entries.add(hashed, entry);
      lengths.set(entry.length());
      if (entry.array[entry.from] == '%') {
        rangeBits.set(entry.array[entry.from + 1]);
      } else {
        hasPages |= entry.array[entry.to - 1] == '/';
        hasPorts |= entry.find(':') < entry.find('/');
      }
    }
  }

  public long bytes() {
    return entries.bytes();
  }

  /** Appends the entry for the range of IPv4 addresses that share the first {@code bits} bits. */
  static Bytes addRange(int address, int bits, Bytes out) {
    return out.add('%').add(bits).addInt((int) (address & (-1L << (Integer.SIZE - bits))));
  }

  /** An IPv4 address that {@link Hosts} has found, as a number. */
  static int addressOf(Slice host) {
    int address = 0;
    for (int at = host.from; at < host.to; at++) {
      address =
          host.array[at] == '.'
              ? address << Byte.SIZE
              : address + 9 * (address & 0xFF) + host.array[at] - '0';
    }
    return address;
  }

  private boolean has(Slice text) {
    return lengths.get(text.length()) && entries.peek(hash.of(text), text) >= 0;
  }

  /** Looks URLs up in the block list, for one thread. */
  final class Lookup {
    private final boolean ignoresWww;
    private final Hosts hosts = new Hosts(false);
    private final Page page = new Page();
    private final Slice url = new Slice();
    private final Slice host = new Slice();
    private final Slice name = new Slice();
    private final Slice view = new Slice();
    private final Bytes withWww = new Bytes();
    private final Bytes entry = new Bytes();
    private boolean hasPage;

    /** If {@code ignoresWww} is set, an entry for www.example.com also covers example.com. */
    Lookup(boolean ignoresWww) {
      this.ignoresWww = ignoresWww;
    }

    boolean covers(Slice text) {
      if (!hosts.find(url.set(text), host)) {
        return false;
      }
      hasPage = false;
      for (name.set(host); name.from < name.to; name.from = name.find('.') + 1) {
        if (coversName()) {
          return true;
        }
      }
      if (ignoresWww) {
        name.set(
            withWww
                .clear()
                .addInt(Hosts.WWW)
                .add(host.array, Hosts.afterWww(host.array, host.from, host.to), host.to));
      }
      return (ignoresWww && coversName()) || coversJustHost();
    }

    private boolean coversName() {
      if (has(name)) {
        return true;
      } else if (name.length() >= lengths.length() || !(hasPages || hasPorts)) {
        return false;
      }
      entry.clear().add(name);
      if (hasPages && coversPage()) {
        return true;
      } else if (!hasPorts || page().port() < 0) {
        return false;
      }
      entry.clear().add(name).add(':').addDecimal(page().port());
      return hasEntry() || coversPage();
    }

    private boolean coversJustHost() {
      boolean isAddress =
          !rangeBits.isEmpty() && Hosts.isAddress(host) && host.array[host.from] != '[';
      for (int bits = rangeBits.nextSetBit(0);
          isAddress && bits >= 0;
          bits = rangeBits.nextSetBit(bits + 1)) {
        if (has(view.set(addRange(addressOf(host), bits, entry.clear())))) {
          return true;
        }
      }
      return host.find('.') == host.to && has(view.set(entry.clear().add('=').add(host)));
    }

    /** Whether an entry covers the URL's page on the site that {@link #entry} holds. */
    private boolean coversPage() {
      int site = entry.length();
      entry.add('/');
      if (!hasEntry()) {
        return false;
      }
      Slice path = page().path();
      entry.setLength(site);
      for (int at = path.from, end; at < path.to && entry.length() < lengths.length(); at = end) {
        end = Words.find(path.array, at + 1, path.to, '/', '/');
        entry.add(path.array, at, end);
        if (end > at + 1 && hasEntry()) {
          return true;
        }
      }
      entry.add('?');
      return hasEntry() && coversParameters(page().parameters());
    }

    /**
     * Whether the page and parameters in {@link #entry} are covered, either as they are or with
     * some of the {@code later} parameters added.
     */
    private boolean coversParameters(List<String> later) {
      int length = entry.length();
      entry.add('$');
      boolean covers = hasEntry();
      for (int i = 0; !covers && i < later.size(); i++) {
        entry.setLength(length);
        entry.add(later.get(i).getBytes(ISO_8859_1)).add('&');
        covers = hasEntry() && coversParameters(later.subList(i + 1, later.size()));
      }
      return covers;
    }

    private boolean hasEntry() {
      return has(view.set(entry));
    }

    /** Words that follow a URL in its line are no part of its path. */
    private Page page() {
      if (!hasPage) {
        int space = Words.find(url.array, url.trim().from, url.to, ' ', '\t');
        url.to = space < url.to && KeyKind.of(url) == KeyKind.TEXT ? space : url.to;
        page.of(url);
        hasPage = true;
      }
      return page;
    }
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeLong(bytes());
    entries.forEach(
        (entry, valuesAt) -> {
          out.writeInt(entry.length());
          out.write(entry.array, entry.from, entry.length());
        });
    out.writeInt(-1);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    hash = KeyHash.random();
    entries = new KeyTable(0, in.readLong());
    for (int length; (length = in.readInt()) >= 0; ) {
      add(Slice.of(in.readNBytes(length)));
    }
  }
}
