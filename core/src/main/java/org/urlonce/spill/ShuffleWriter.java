package org.urlonce.spill;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.work.Workers;

/**
 * One thread's way into a {@link Shuffle}. It has a chain of pages for each address, so posting a
 * message takes no lock. When the pool is full, chains go to a file as frames, each of which is
 * tagged with the position of its address's frame before it, plus one.
 *
 * <p>Other threads may read an address that is complete while this one still posts to others.
 */
public final class ShuffleWriter {
  private static final int FRAME_BYTES = 128 << 10;

  private final PagePool pool;
  private final int pageBytes;
  private final Thread owner = Thread.currentThread();

  /** The pages that could be spilled, which those that a reader has taken out cannot. */
  private final AtomicInteger pages = new AtomicInteger();

  private final SpillFile file;
  private final Bytes scratch = new Bytes();
  private volatile boolean finished;

  /** For each address, the next free place in its last page, or 0 if it has no page. */
  private long[] places = {};

  private int[] firstPages = {};
  private int[] pageCounts = {};
  private long[] lastFrames = {};
  private long[] sizes = {};

  /**
   * What is known of one address: its first page or 0, and the tag that leads to its last frame.
   */
  record Chain(int firstPage, int pages, long lastFrame, long bytes) {
    static final Chain EMPTY = new Chain(0, 0, 0, 0);
  }

  ShuffleWriter(PagePool pool) {
    this.pool = pool;
    this.pageBytes = pool.pageBytes;
    this.file = pool.space.newFile();
    pool.register(this);
  }

  /** Posts whole messages. */
  public void post(int address, byte[] messages, int from, int length) throws IOException {
    if (length > pageBytes - PagePool.PAGE_HEADER) {
      postLong(address, scratch.clear(), new Slice().set(messages, from, from + length));
      return;
    }
    long place = reserve(address, length);
    places[address] = place + length;
    System.arraycopy(messages, from, pool.slab(place), pool.offset(place), length);
  }

  /** Posts a tag of four bytes, and a number after its length. */
  public void post(int address, int tag, long number) throws IOException {
    long place = reserve(address, Integer.BYTES + 1 + Words.LONGEST_VAR_LONG);
    byte[] slab = pool.slab(place);
    int at = pool.offset(place);
    Words.setInt(slab, at, tag);
    int length = Words.setVarLong(slab, at + Integer.BYTES + 1, number) - at;
    slab[at + Integer.BYTES] = (byte) (length - Integer.BYTES - 1);
    places[address] = place + length;
  }

  /** Posts a tag of four bytes, and a number and a slice after their joint length. */
  public void post(int address, int tag, long number, Slice body) throws IOException {
    int rest = Words.varLength(number) + body.length();
    int length = Integer.BYTES + Words.varLength(rest) + rest;
    if (length > pageBytes - PagePool.PAGE_HEADER) {
      postLong(address, scratch.clear().addInt(tag).addVarLong(rest).addVarLong(number), body);
      return;
    }
    long place = reserve(address, length);
    byte[] slab = pool.slab(place);
    int at = pool.offset(place);
    places[address] = place + length;
    Words.setInt(slab, at, tag);
    at = Words.setVarLong(slab, Words.setVarLong(slab, at + Integer.BYTES, rest), number);
    System.arraycopy(body.array, body.from, slab, at, body.length());
  }

  /** Posts a message made of {@code head} and then {@code body}. It must tell its own end. */
  public void post(int address, Bytes head, Slice body) throws IOException {
    int length = head.length() + body.length();
    if (length > pageBytes - PagePool.PAGE_HEADER) {
      postLong(address, head, body);
      return;
    }
    long place = reserve(address, length);
    byte[] slab = pool.slab(place);
    int at = pool.offset(place);
    System.arraycopy(head.array(), 0, slab, at, head.length());
    System.arraycopy(body.array, body.from, slab, at + head.length(), body.length());
    places[address] = place + length;
  }

  /** Says that nothing more is posted, so that any thread may spill it. */
  public void finish() {
    finished = true;
  }

  int pages() {
    return pages.get();
  }

  boolean isIdle() {
    return finished || owner.equals(Thread.currentThread());
  }

  synchronized int addresses() {
    return places.length;
  }

  synchronized long bytes(int address) {
    return address >= places.length ? 0 : sizes[address] + openBytes(address);
  }

  SpillFile file() {
    return file;
  }

  /** Takes an address's messages out. */
  synchronized Chain detach(int address) {
    if (address >= places.length) {
      return Chain.EMPTY;
    }
    int count = pageCounts[address];
    Chain chain = new Chain(sealed(address), count, lastFrames[address], sizes[address]);
    lastFrames[address] = 0;
    sizes[address] = 0;
    return chain;
  }

  /** Puts back what {@link #detach} took. Nothing may be posted to the address afterwards. */
  synchronized void attach(int address, Chain chain) {
    if (chain.bytes() > 0) {
      firstPages[address] = chain.firstPage();
      pageCounts[address] = chain.pages();
      pages.addAndGet(chain.pages());
      lastFrames[address] = chain.lastFrame();
      sizes[address] = chain.bytes();
    }
  }

  /** Spills from the highest address down, since addresses are mostly read in rising order. */
  synchronized void spillHalf() throws IOException {
    int target = pages.get() / 2;
    for (int address = places.length - 1; address >= 0 && pages.get() > target; address--) {
      spill(address);
    }
  }

  synchronized void close() throws IOException {
    pool.unregister(this);
    for (int address = 0; address < places.length; address++) {
      for (int page = sealed(address), next; page != 0; page = next) {
        next = pool.next(page);
        pool.give(page);
      }
    }
    file.close();
  }

  /** A place with room for a message that fits a page. */
  private long reserve(int address, int length) throws IOException {
    long place = address < places.length ? places[address] : 0;
    return ((int) (place - 1) & (pageBytes - 1)) + length < pageBytes ? place : turnPage(address);
  }

  private long turnPage(int address) throws IOException {
    cover(address);
    pool.makeRoom(this);
    return addPage(address, false);
  }

  private long addPage(int address, boolean continues) {
    int page = pool.take();
    pages.incrementAndGet();
    pageCounts[address]++;
    if (places[address] == 0) {
      firstPages[address] = page;
    } else {
      sizes[address] += openBytes(address);
      pool.seal(places[address], page, continues);
    }
    places[address] = pool.start(page) + PagePool.PAGE_HEADER;
    return places[address];
  }

  /**
   * A message that is longer than a page goes on over several, or if it is huge, straight to the
   * file.
   */
  private void postLong(int address, Bytes head, Slice body) throws IOException {
    cover(address);
    if (body.length() > Math.min(2L * FRAME_BYTES, (long) pool.leastSpill() * pageBytes)) {
      synchronized (this) {
        spill(address);
        sizes[address] += appendFrame(address, head, body);
      }
      return;
    }
    turnPage(address);
    for (Slice part : List.of(new Slice().set(head), new Slice().set(body))) {
      while (!part.isEmpty()) {
        long place =
            openBytes(address) == pageBytes - PagePool.PAGE_HEADER
                ? addPage(address, true)
                : places[address];
        int count = Math.min(part.length(), pageBytes - PagePool.PAGE_HEADER - openBytes(address));
        System.arraycopy(part.array, part.from, pool.slab(place), pool.offset(place), count);
        places[address] = place + count;
        part.from += count;
      }
    }
  }

  private int openBytes(int address) {
    return places[address] == 0
        ? 0
        : ((int) (places[address] - 1) & (pageBytes - 1)) + 1 - PagePool.PAGE_HEADER;
  }

  /** Ends an address's chain of pages, and gives it up. */
  private int sealed(int address) {
    if (places[address] != 0) {
      sizes[address] += openBytes(address);
      pool.seal(places[address], 0, false);
      places[address] = 0;
    }
    pages.addAndGet(-pageCounts[address]);
    pageCounts[address] = 0;
    int first = firstPages[address];
    firstPages[address] = 0;
    return first;
  }

  private void spill(int address) throws IOException {
    List<Slice> frame = new ArrayList<>();
    for (int page = sealed(address), first = page; page != 0; ) {
      frame.add(pool.messages(page, new Slice()));
      boolean ends = !pool.continues(page) && frame.size() * pageBytes >= FRAME_BYTES;
      page = pool.next(page);
      if (ends || page == 0) {
        Workers.checkInterrupt();
        appendFrame(address, new Bytes(), frame.toArray(new Slice[0]));
        frame.clear();
        for (int next; first != page; first = next) {
          next = pool.next(first);
          pool.give(first);
        }
      }
    }
  }

  private int appendFrame(int address, Bytes head, Slice... body) throws IOException {
    long before = lastFrames[address];
    lastFrames[address] = file.length() + 1;
    return file.append(before, head, body);
  }

  private void cover(int address) {
    if (address >= places.length) {
      synchronized (this) {
        int length = Integer.highestOneBit(address | 8) * 2;
        places = Arrays.copyOf(places, length);
        firstPages = Arrays.copyOf(firstPages, length);
        pageCounts = Arrays.copyOf(pageCounts, length);
        lastFrames = Arrays.copyOf(lastFrames, length);
        sizes = Arrays.copyOf(sizes, length);
      }
    }
  }
}
