package org.urlonce.parquet;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.ParquetDecodingException;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Heap;
import org.urlonce.bytes.Words;
import org.urlonce.codec.WindowException;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.columns.ColumnFormat;

/**
 * An open file, and what its footer says.
 *
 * <pre>
 * file = PAR1, row groups, footer, length of the footer (4 bytes), PAR1
 * </pre>
 *
 * A row group has a chunk for each column, and a chunk is a series of pages.
 */
record ParquetFile(
    RandomFile file,
    FileMetaData footer,
    List<Column> columns,
    Metadata metadata,
    long footerMemory) {
  static final int MAGIC = 'P' | 'A' << 8 | 'R' << 16 | '1' << 24;

  private static final int ENCRYPTED_MAGIC = 'P' | 'A' << 8 | 'R' << 16 | 'E' << 24;
  private static final int TAIL = 8;
  private static final int ENCRYPTED = -1;

  /** How many bytes of memory a parsed footer takes for each of its bytes in the file. */
  static final int FOOTER_GROWTH = 10;

  /** Reads the footer, if it fits some memory. */
  static ParquetFile open(RandomFile file, long memory) throws IOException {
    int length = footerLength(file);
    if (length == ENCRYPTED) {
      throw damaged(new ParquetDecodingException("it is encrypted"));
    }
    long needed = (long) FOOTER_GROWTH * length;
    if (needed > memory) {
      throw new WindowException(
          "this Parquet file has a footer of " + megabytes(length),
          WindowException.memoryFor(needed));
    }
    try {
      Heap.makeRoom(needed);
      FileMetaData footer = Util.readFileMetaData(footer(file, length), length + TAIL);
      if (footer.isSetEncryption_algorithm()) {
        throw new ParquetDecodingException("it is encrypted");
      }
      RawFooterParts.restore(
          footer, () -> file.stream(file.size() - TAIL - length, file.size()).readAllBytes());
      return new ParquetFile(file, footer, Column.all(footer.schema), new Metadata(footer), needed)
          .checked();
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
  }

  /** The length of a file's footer, which is negative if that is encrypted. */
  static int footerLength(RandomFile file) throws IOException {
    byte[] tail = new byte[TAIL];
    if (file.size() >= Integer.BYTES + TAIL) {
      file.read(file.size() - TAIL, tail, 0, TAIL);
    }
    int length = Words.getInt(tail, 0);
    int magic = Words.getInt(tail, Integer.BYTES);
    if (magic == ENCRYPTED_MAGIC) {
      return ENCRYPTED;
    } else if (magic != MAGIC || length < 0 || length > file.size() - TAIL - Integer.BYTES) {
      throw damaged(new EOFException("it has no footer"));
    }
    return length;
  }

  static FileCursor footer(RandomFile file, int length) throws IOException {
    return new FileCursor(file, file.size() - TAIL - length, file.size());
  }

  /**
   * Turns a failure into the error that the file is damaged. If its cause is one of our own errors,
   * such as a failed read or write, or an interrupt, that cause is returned instead.
   */
  static IOException damaged(Throwable failure) {
    Throwable cause = failure;
    while (!(cause instanceof UrlOnceException || cause instanceof InterruptedIOException)
        && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof UrlOnceException || cause instanceof InterruptedIOException) {
      return (IOException) cause;
    }
    String detail =
        requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
            .lines()
            .findFirst()
            .orElse("");
    return new IOException(
        "this Parquet file is cut short, damaged or of an unknown kind ("
            + detail.substring(0, Math.min(100, detail.length()))
            + ")",
        failure);
  }

  ColumnFormat.Contents contents() throws IOException {
    try {
      Map<String, Long> bytes = new HashMap<>();
      for (int column = 0; column < columns.size(); column++) {
        bytes.put(
            columns.get(column).path(),
            chunks(column).stream().mapToLong(chunk -> chunk.total_uncompressed_size).sum());
      }
      return new ColumnFormat.Contents(
          Schemas.describe(footer.schema, metadata), footer.num_rows, bytes);
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  /** A column's chunk in each row group. */
  List<ColumnMetaData> chunks(int column) {
    return footer.row_groups.stream().map(group -> group.columns.get(column).meta_data).toList();
  }

  ColumnMetaData chunk(int group, int column) {
    return footer.row_groups.get(group).columns.get(column).meta_data;
  }

  /**
   * The error for pages that do not fit the memory. A failed job corrects its advice, by {@link
   * MemoryNeed}.
   *
   * @param memory what the whole process needs for just these pages
   */
  static WindowException tooLarge(long pageBytes, long memory) {
    return new WindowException(
        "this Parquet file has pages that take " + megabytes(pageBytes) + " or more", memory);
  }

  private ParquetFile checked() {
    long rows = 0;
    for (RowGroup group : footer.row_groups) {
      rows += group.num_rows;
      if (group.num_rows < 0
          || group.columns.size() != columns.size()
          || group.columns.stream()
              .anyMatch(chunk -> chunk.isSetFile_path() || !chunk.isSetMeta_data())) {
        throw new ParquetDecodingException("a row group lacks columns");
      }
    }
    if (rows != footer.num_rows) {
      throw new ParquetDecodingException("its rows do not add up");
    }
    return this;
  }

  private static Size megabytes(long bytes) {
    return Size.mebibytes((bytes >> 20) + 1);
  }
}
