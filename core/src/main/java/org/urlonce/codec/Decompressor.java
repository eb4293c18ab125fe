package org.urlonce.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.tukaani.xz.ArrayCache;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;
import org.urlonce.Compression;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.BulkInputStream;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * Reads all members of a compressed file within a memory limit, and says what is wrong with a bad
 * one.
 */
public final class Decompressor extends BulkInputStream {

  private static final int BUFFER = 64 << 10;
  private static final int USUAL_ZSTD_WINDOW = 128 << 20;
  private static final int DICTIONARY_MAGIC = 0x184D2A5D;

  private final Compression compression;
  private final Tail packed;
  private final InputStream unpacked;
  private boolean needsOptions;

  Decompressor(Compression compression, InputStream raw, long windowLimit, int threads)
      throws IOException {
    this.compression = compression;
    BufferedInputStream buffered = new BufferedInputStream(raw, BUFFER);
    this.packed = new Tail(buffered);
    try {
      unpacked =
          switch (compression) {
            case NONE -> packed;
            case GZIP -> gzip(new PutBackStream(packed), windowLimit, threads);
            case BZIP2 -> {
              PushbackInputStream file = new PushbackInputStream(packed);
              yield new Members(
                  file,
                  List.of(() -> new BZip2CompressorInputStream(CloseShieldInputStream.wrap(file))));
            }
            case XZ -> new XZInputStream(packed, (int) (windowLimit >> 10), new CountedArrays());
            case ZSTD -> zstd(buffered, windowLimit);
          };
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public int read(byte[] into, int from, int count) throws IOException {
    try {
      return unpacked.read(into, from, count);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /**
   * After the first read: whether the compression's own tool needs an option to unpack the file.
   * For zstd it does if the file brings a dictionary, or has a window of over 128 MiB.
   */
  boolean needsOptions() {
    return needsOptions
        || (compression == Compression.ZSTD && packed.firstWindow() > USUAL_ZSTD_WINDOW);
  }

  @Override
  public void close() throws IOException {
    unpacked.close();
  }

  private static InputStream gzip(PutBackStream file, long memory, int threads) throws IOException {
    byte[] buffer = new byte[GzipMember.BUFFER];
    IOSupplier<InputStream> one = () -> new GzipMember(file, buffer);
    return new Members(
        file,
        threads == 0 ? List.of(one) : List.of(one, new MemberRuns(file, memory, threads)::next));
  }

  /**
   * Opens a zstd stream. A WARC file may start with its zstd dictionary, in a frame that other
   * readers skip.
   */
  private InputStream zstd(BufferedInputStream file, long windowLimit) throws IOException {
    file.mark(Long.BYTES);
    byte[] header = file.readNBytes(Long.BYTES);
    byte[] dictionary = null;
    if (header.length == Long.BYTES && Words.getInt(header, 0) == DICTIONARY_MAGIC) {
      dictionary =
          readDictionary(
              BoundedInputStream.builder()
                  .setInputStream(file)
                  .setPropagateClose(false)
                  .setMaxCount(Integer.toUnsignedLong(Words.getInt(header, Integer.BYTES)))
                  .get(),
              windowLimit);
    } else {
      file.reset();
    }
    needsOptions = dictionary != null;
    long window = windowLimit - (dictionary == null ? 0 : 2L * dictionary.length);
    ZstdInputStreamNoFinalizer zstd =
        new ZstdInputStreamNoFinalizer(packed)
            .setLongMax(Math.min(31, 63 - Long.numberOfLeadingZeros(window)));
    return dictionary == null ? zstd : zstd.setDict(dictionary);
  }

  /** The dictionary may be compressed too. */
  private static byte[] readDictionary(InputStream frame, long windowLimit) throws IOException {
    int most = (int) Math.min(windowLimit / 4, 1 << 30);
    try (InputStream content = Text.open(frame, windowLimit, 0).stream()) {
      byte[] dictionary = content.readNBytes(most + 1);
      if (dictionary.length > most) {
        throw new WindowException(
            "this zstd file has a dictionary of over " + (most >> 20) + "M",
            WindowException.memoryFor(4 * windowLimit));
      }
      return dictionary;
    }
  }

  private IOException explain(IOException cause) {
    if (cause instanceof UrlOnceException
        || cause instanceof WindowException
        || cause instanceof InterruptedIOException) {
      return cause;
    }
    long window =
        switch (compression) {
          case XZ -> cause instanceof MemoryLimitException e ? 1024L * e.getMemoryNeeded() : 0;
          case ZSTD ->
              cause instanceof ZstdIOException e
                      && e.getErrorCode() == Zstd.errFrameParameterWindowTooLarge()
                  ? packed.zstdWindow()
                  : 0;
          default -> 0;
        };
    if (window > 0) {
      return new WindowException(
          "this " + compression + " file has a window of " + (window >> 20) + "M",
          WindowException.memoryFor(window));
    }
    String detail =
        cause instanceof EOFException || cause.getMessage() == null
            ? ""
            : " (" + cause.getMessage() + ")";
    return new IOException("this " + compression + " file is cut short or damaged" + detail, cause);
  }

  /**
   * Allocates xz's dictionaries through {@link Heap}, so that they count toward the memory limit.
   */
  private static final class CountedArrays extends ArrayCache {
    @Override
    public byte[] getByteArray(int size, boolean zeroed) {
      return Heap.bytes(size);
    }
  }

  /**
   * A stream that remembers the bytes of its last large read. zstd refuses a window that is too
   * large without giving its size, so we look the size up in those bytes.
   */
  private static final class Tail extends FilterInputStream {
    private static final int ZSTD_MAGIC = 0xFD2FB528;
    private static final int LONGEST_HEADER = 18;

    private final Slice last = new Slice();

    Tail(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int from, int count) throws IOException {
      int read = in.read(into, from, count);
      last.set(into, from, from + Math.max(0, read));
      return read;
    }

    /** The largest window that a frame header in the last read asks for (RFC 8878, 3.1.1.1). */
    long zstdWindow() {
      long largest = IntStream.range(last.from, last.to).mapToLong(this::windowAt).max().orElse(0);
      // The decoder's limit is a power of two, so round up. If no header was found because it lay
      // across two reads, report the largest possible window.
      return largest == 0 ? 1L << 31 : Long.highestOneBit(2 * largest - 1);
    }

    /** The window of the first frame in the last read, or 0 if there is none. */
    long firstWindow() {
      return IntStream.range(last.from, last.to)
          .mapToLong(this::windowAt)
          .filter(window -> window > 0)
          .findFirst()
          .orElse(0);
    }

    private long windowAt(int at) {
      if (at + 6 > last.to || Words.getInt(last.array, at) != ZSTD_MAGIC) {
        return 0;
      }
      byte[] header = Arrays.copyOfRange(last.array, at, at + LONGEST_HEADER);
      boolean singleSegment = (header[4] & 0x20) != 0;
      long base = 1024L << ((header[5] & 0xFF) >> 3);
      return singleSegment ? Zstd.getFrameContentSize(header) : base + base / 8 * (header[5] & 7);
    }
  }
}
