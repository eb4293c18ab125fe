package org.urlonce.key;

import java.util.function.Consumer;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.url.Hosts;

/**
 * Reads the lines of a list of hosts: a name, {@code *.name}, a URL, or an address and its names.
 */
public final class HostLine {
  private final Hosts hosts = new Hosts(true);
  private final Slice word = new Slice();
  private final Slice host = new Slice();

  /** Gives each host in a line to a taker, or returns false if the line is none of those things. */
  public boolean read(Slice line, Consumer<Slice> taker) {
    line.to = line.find('#');
    if (takeWord(line.trim()).isEmpty()) {
      return true;
    } else if (line.isEmpty()) {
      return give(taker);
    }
    boolean sound =
        word.find(':') < word.to
            ? word.find('/') == word.to
            : hosts.find(word, host) && Hosts.isAddress(host);
    while (sound && !takeWord(line).isEmpty()) {
      sound = give(taker);
    }
    return sound;
  }

  private Slice takeWord(Slice line) {
    line.from =
        word.set(line.array, line.from, Words.find(line.array, line.from, line.to, ' ', '\t')).to;
    line.trim();
    return word;
  }

  private boolean give(Consumer<Slice> taker) {
    word.from +=
        word.length() > 1 && word.array[word.from] == '*' && word.array[word.from + 1] == '.'
            ? 1
            : 0;
    word.from += word.array[word.from] == '.' ? 1 : 0;
    boolean found = hosts.find(word, host);
    // A browser would take a comma or a star for part of a name, but here it shows another syntax.
    for (int at = host.from; found && at < host.to; at++) {
      byte c = host.array[at];
      found = (c >= 'a' && c <= 'z') || (c >= '-' && c <= ':') || c == '_' || c == '[' || c == ']';
    }
    if (found) {
      taker.accept(host);
    }
    return found;
  }
}
