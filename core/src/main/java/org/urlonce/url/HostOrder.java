package org.urlonce.url;

import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** What a key sorts by when the output is ordered by host. */
public final class HostOrder {
  /** Below every byte of a label, so that a domain comes just before its subdomains. */
  private static final int LABEL_END = 1;

  private HostOrder() {}

  /**
   * Adds the host's labels from the right, in lower case. Text with no scheme starts with its host.
   */
  public static void add(Slice key, Bytes out) {
    byte[] text = key.array;
    int start = authorityStart(key);
    int end = start;
    for (; end < key.to && "/\\?#\t".indexOf(text[end]) < 0; end++) {
      start = text[end] == '@' ? end + 1 : start;
    }
    Slice host = new Slice().set(text, start, end);
    end = start < end && text[start] == '[' ? host.find(']') : host.find(':');
    while (end > start) {
      int label = end;
      while (label > start && text[label - 1] != '.') {
        label--;
      }
      for (int at = label; at < end; at++) {
        out.add(text[at] >= 'A' && text[at] <= 'Z' ? text[at] | 0x20 : text[at]);
      }
      out.add(LABEL_END);
      end = label - 1;
    }
  }

  private static int authorityStart(Slice key) {
    int slash = key.find('/');
    boolean afterScheme = slash == key.from || key.array[slash - 1] == ':';
    return afterScheme && slash + 1 < key.to && key.array[slash + 1] == '/' ? slash + 2 : key.from;
  }
}
