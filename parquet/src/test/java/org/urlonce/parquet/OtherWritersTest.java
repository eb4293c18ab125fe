package org.urlonce.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.urlonce.Output;
import org.urlonce.UrlOnce;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/**
 * What DuckDB reads but does not write. The files are put together from the format's own
 * structures.
 */
class OtherWritersTest extends DuckTest {
  /** Four rows, of which the second is null. */
  private static final byte[] LEVELS = {3, 0b1101};

  @Test
  void pagesOfVersionTwoAndOldTimestampsAreReadAndCopied() throws Exception {
    Bytes values = new Bytes();
    for (int day : new int[] {1, 2, 1}) {
      values.addLong(1_500_000_000L).addInt(2_440_588 + day);
    }
    Path in = writeTwoPages(Type.INT96, values);
    assertThat(keys(byUrl(in))).isEqualTo("1970-01-02T00:00:01.500Z\n1970-01-03T00:00:01.500Z\n");
    Path out = folder.resolve("out.parquet");
    UrlOnce.run(byUrl(in).output(Output.file(out)).build());
    assertSame(
        "FROM '%s'".formatted(out),
        "SELECT url FROM read_parquet('%s', file_row_number = true) WHERE file_row_number IN (0, 1, 2, 5)"
            .formatted(in));
  }

  /** The first page's values are packed, and the second's are not. */
  private Path writeTwoPages(Type type, Bytes values) throws IOException {
    Bytes file = new Bytes().addInt(ParquetFile.MAGIC);
    for (boolean isPacked : new boolean[] {true, false}) {
      Bytes packed = new Bytes();
      Codecs.pack(
          isPacked ? CompressionCodec.SNAPPY : CompressionCodec.UNCOMPRESSED,
          new Slice().set(values),
          packed);
      PageHeader header =
          new PageHeader(
                  PageType.DATA_PAGE_V2,
                  LEVELS.length + values.length(),
                  LEVELS.length + packed.length())
              .setData_page_header_v2(
                  new DataPageHeaderV2(4, 1, 4, Encoding.PLAIN, LEVELS.length, 0)
                      .setIs_compressed(isPacked));
      Util.writePageHeader(header, file.asStream());
      file.add(LEVELS).add(packed);
    }
    int start = file.length();
    int size = start - Integer.BYTES;
    ColumnMetaData chunk =
        new ColumnMetaData(
            type,
            List.of(Encoding.PLAIN),
            List.of("url"),
            CompressionCodec.SNAPPY,
            8,
            size,
            size,
            Integer.BYTES);
    List<SchemaElement> schema =
        List.of(
            new SchemaElement("schema").setNum_children(1),
            new SchemaElement("url")
                .setType(type)
                .setRepetition_type(FieldRepetitionType.OPTIONAL));
    RowGroup group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), size, 8);
    Util.writeFileMetaData(new FileMetaData(2, schema, 8, List.of(group)), file.asStream());
    return Files.write(
        folder.resolve("in.parquet"),
        file.addInt(file.length() - start).addInt(ParquetFile.MAGIC).toArray());
  }
}
