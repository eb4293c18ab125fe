package org.urlonce.format.recognize;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.codec.Zip;

/**
 * What an input holds, as far as its first bytes show beyond doubt. A constant with a refusal
 * message is content that no format reads.
 */
enum Content {
  /** Nothing but white space. */
  EMPTY,
  /** Lines of some kind. Only the file's name or an option can say which format they have. */
  TEXT,
  JSON_OBJECTS,
  CDX(Format.CDX, null),
  CDXJ(Format.CDXJ, null),
  SITEMAP(Format.SITEMAP, null),
  WARC(Format.WARC, null),
  PARQUET(Format.PARQUET, "5041523115"),

  JSON_ARRAY(
      "a JSON array, not one object a line; --extract takes its URLs, and jq -rc '.[]' converts it"),
  JSON_DOCUMENT(
      "a JSON document that spans lines; --extract takes its URLs, and jq -c . puts each value on a line"),
  ONE_JSON_VALUE(
      "one JSON document, not one object a line; take its URLs with --extract, or give --format jsonl"),
  HTML(
      "an HTML page, not a file of URLs; if it was downloaded, it may be an error page; --extract takes its links"),

  XML("an XML or HTML document; --extract takes its URLs"),
  COPIED_SITEMAP("a sitemap below a line of text, as a browser shows it; save its source"),
  RTF("an RTF document; save it as plain text"),
  ENCODED_MAIL(
      "mail in a transfer encoding, which breaks its URLs; save its text with a mail program"),
  ZEROS("nothing but zeros, as a failed download or copy leaves it; fetch it again"),
  SPLIT_ZIP(Zip.SPLIT, "504b0708"),

  ARC("an ARC web archive; print its URLs with warcio index", "66696c65646573633a2f2f"),

  TABLE_FILE(
      "an ORC, Avro, Arrow or SQLite file; export it as CSV or JSON Lines",
      "4f52430[08]|4f626a01|4152524f573100|53514c69746520666f726d6174203300"),
  /**
   * A zip archive at this point counts as a workbook: other archives were opened like directories.
   */
  WORKBOOK(Format.CSV, "504b0304|504b0506"),
  OFFICE(
      "an old or encrypted Office file; save it as xlsx or CSV, with no password",
      "d0cf11e0a1b11ae1"),
  PDF("a PDF document; pdftotext extracts its text", "255044462d3.2e3."),
  LZ4("compressed with lz4; pipe it in through lz4 -dc", "04224d18|02214c18"),
  SNAPPY(
      "compressed with snappy; pipe it in through snzip -dc",
      "ff060000734e61507059|82534e4150505900"),
  LZMA("an .lzma file; pipe it in through xz -dc", "5d0000"),
  ZLIB("a bare zlib stream; pipe it in through pigz -dz", "789c|7801"),
  COMPRESS("a .Z file; pipe it in through gzip -dc", "1f9d"),
  SEVEN_ZIP("a 7z or rar archive; extract it with 7z x", "377abcaf271c|526172211a07"),
  TAR(
      "a tar archive; extract it, or pipe it in through tar -xOf",
      "(?=.{198}00).{514}7573746172(00|202000)"),
  NESTED("compressed twice; unpack it once", "1f8b08|28b52ffd|fd377a585a00|425a683.314159265359"),
  UTF_32(
      "UTF-32 text; iconv -f UTF-32 -t UTF-8 converts it",
      "fffe0000|0000feff|(..000000){2}|(000000..){2}"),
  UTF_16("UTF-16 text with no byte-order mark; iconv -f UTF-16LE (or BE) -t UTF-8 converts it"),
  NUL_SEPARATED("separated by NUL bytes, not by lines; tr '\\0' '\\n' converts it"),
  BROTLI("compressed with brotli; pipe it in through brotli -dc"),
  BINARY("not text; if it is compressed with brotli or snappy, pipe it in through that tool");

  private final @Nullable Format format;
  private final @Nullable String refusal;
  private final @Nullable String magic;

  Content() {
    this(null, null, null);
  }

  Content(Format format, @Nullable String magic) {
    this(format, null, magic);
  }

  Content(String refusal) {
    this(null, refusal, null);
  }

  Content(String refusal, String magic) {
    this(null, refusal, magic);
  }

  Content(@Nullable Format format, @Nullable String refusal, @Nullable String magic) {
    this.format = format;
    this.refusal = refusal;
    this.magic = magic;
  }

  /** The format that this content proves, whatever the file's name, or null. */
  @Nullable Format format() {
    return format;
  }

  /** Whether its records are lines with fields, of which one may be the URL. */
  boolean hasFields() {
    return this == JSON_OBJECTS || this == CDX || this == CDXJ;
  }

  boolean isJson() {
    return this == JSON_OBJECTS || this == JSON_ARRAY || this == JSON_DOCUMENT;
  }

  boolean isMarkup() {
    return this == HTML || this == XML;
  }

  /** Whether its bytes, read as lines, would give no URLs or wrong ones. */
  boolean hidesText() {
    return List.of(PDF, OFFICE, RTF, ENCODED_MAIL, ZEROS, SPLIT_ZIP).contains(this);
  }

  /** The message that says what the file is and how to convert it, or null if it can be read. */
  @Nullable String refusal() {
    return refusal;
  }

  /** A pattern for the file's magic number in hexadecimal, or null if it has none. */
  @Nullable String magic() {
    return magic;
  }
}
