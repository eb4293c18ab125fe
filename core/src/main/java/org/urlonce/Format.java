package org.urlonce;

import java.util.Locale;

/** How bytes are cut into records. */
public enum Format {
  /** A line ended by LF, CRLF or CR, without the spaces and tabs around it. */
  LINES,
  /** The bytes up to each LF, empty or not. */
  RAW,
  /** An RFC 4180 row, which may span lines. */
  CSV,
  /** A line of fields, in which quotes protect nothing. */
  TSV,
  /** A line that holds one JSON object. */
  JSONL,
  /** A row of a Parquet file. It needs {@code urlonce-parquet} on the class path. */
  PARQUET,
  /** The address of a page in a sitemap, or of a sitemap in an index. It is written as a line. */
  SITEMAP,
  /** The target of a record in a WARC, WET or WAT file. It is written as a line. */
  WARC,
  /** A line of a CDX index. */
  CDX,
  /** A line of a CDXJ index. */
  CDXJ;

  /** The format that a file's name implies, ignoring a compression suffix such as {@code .gz}. */
  public static Format ofFile(String name) {
    return switch (endingOf(name)) {
      case ".csv" -> CSV;
      case ".tsv" -> TSV;
      case ".jsonl", ".ndjson" -> JSONL;
      case ".parquet" -> PARQUET;
      case ".warc", ".wet", ".wat" -> WARC;
      case ".cdx" -> CDX;
      case ".cdxj" -> CDXJ;
      default -> LINES;
    };
  }

  /**
   * A name's extension in lower case, with its dot. A compression suffix such as {@code .gz} is
   * skipped.
   */
  public static String endingOf(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    String bare =
        Compression.ofFile(name) == Compression.NONE
            ? lower
            : lower.substring(0, lower.lastIndexOf('.'));
    return bare.contains(".") ? bare.substring(bare.lastIndexOf('.')) : "";
  }

  /** Whether a record is a line and nothing more. */
  public boolean isPlain() {
    return this == LINES || this == RAW;
  }

  /** Whether records are rows of columns. */
  public boolean isTable() {
    return this == CSV || this == TSV;
  }

  /** The extension of output parts, with its dot. */
  public String extension() {
    return isPlain() ? ".txt" : "." + this;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
