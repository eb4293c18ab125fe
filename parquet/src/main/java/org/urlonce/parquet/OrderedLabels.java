package org.urlonce.parquet;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter;
import org.apache.parquet.column.values.factory.ValuesWriterFactory;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.urlonce.work.Ledger;

/**
 * The labels of an ordered category, such as low, medium and high. Their order is that of the
 * column's dictionary, so a copy has the same one, and not one in the order of its own rows.
 *
 * @param labels in their order
 */
record OrderedLabels(List<Binary> labels) implements ValuesWriterFactory {
  /** Those of a column's chunk, or null if it has none. */
  static @Nullable OrderedLabels of(ParquetFile file, int group, int column, Ledger.Lease lease)
      throws IOException {
    Column leaf = file.columns().get(column);
    if (!file.metadata().isOrdered(leaf.path())
        || leaf.type().getPrimitiveTypeName() != PrimitiveTypeName.BINARY) {
      return null;
    }
    DictionaryPage page =
        new PageSource(file.file(), file.chunk(group, column), lease).readDictionaryPage();
    Dictionary words =
        page == null ? null : page.getEncoding().initDictionary(leaf.descriptor(), page);
    return words == null
        ? null
        : new OrderedLabels(
            IntStream.rangeClosed(0, words.getMaxId()).mapToObj(words::decodeToBinary).toList());
  }

  @Override
  public void initialize(ParquetProperties properties) {}

  @Override
  public ValuesWriter newValuesWriter(ColumnDescriptor column) {
    ValuesWriter writer =
        new PlainBinaryDictionaryValuesWriter(
            Integer.MAX_VALUE,
            Encoding.RLE_DICTIONARY,
            Encoding.PLAIN,
            HeapByteBufferAllocator.getInstance());
    // A writer keeps its dictionary from page to page, so a page that is dropped fills it.
    labels.forEach(writer::writeBytes);
    writer.reset();
    return writer;
  }
}
