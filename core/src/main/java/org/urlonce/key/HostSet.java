package org.urlonce.key;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.KeyTable;
import org.urlonce.bytes.Slice;

/**
 * Names, each of which stands for a host and all hosts under it. Once it is filled, all threads may
 * ask it.
 */
public final class HostSet implements Serializable {
  private static final long serialVersionUID = 1;

  private transient KeyHash hash = KeyHash.random();
  private transient KeyTable names;

  /** An empty set, which is paged to suit so much memory. */
  public HostSet(long budget) {
    names = new KeyTable(0, budget / 4);
  }

  public void add(Slice name) {
    long hashed = hash.of(name);
    if (!names.find(hashed, name)) {
      names.add(hashed, name);
    }
  }

  public long bytes() {
    return names.bytes();
  }

  boolean has(Slice name) {
    return names.peek(hash.of(name), name) >= 0;
  }

  boolean covers(Slice host, Slice scratch) {
    for (scratch.set(host); scratch.from < scratch.to; scratch.from = scratch.find('.') + 1) {
      if (has(scratch)) {
        return true;
      }
    }
    return false;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeLong(bytes());
    names.forEach(
        name -> {
          out.writeInt(name.length());
          out.write(name.array, name.from, name.length());
        });
    out.writeInt(-1);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    hash = KeyHash.random();
    names = new KeyTable(0, in.readLong());
    for (int length; (length = in.readInt()) >= 0; ) {
      add(Slice.of(in.readNBytes(length)));
    }
  }
}
