package org.urlonce.format;

import org.urlonce.bytes.Slice;

/** Splits the keys that one method hands to the next, each of which follows its length. */
final class KeyListSplitter implements Splitter {
  @Override
  public int cut(byte[] bytes, int length, int wanted, boolean last) {
    throw new UnsupportedOperationException("key lists are written in whole chunks");
  }

  @Override
  public void split(Records records) {
    records.clear();
    Slice key = new Slice();
    for (Slice rest = new Slice().set(records.bytes()); !rest.isEmpty(); ) {
      rest.takeSized(key);
      records.add(key.from, key.to);
    }
  }
}
