package org.urlonce.parquet;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * Goes through the values of one column chunk. Whatever its page's encoding, a value is given as
 * {@link Plain} has it, and a boolean as one byte. Plain values and those of a dictionary are not
 * copied, and no object is made for them.
 */
final class ValueReader {
  /**
   * The current value, unless {@link #isNull}. It is valid until the next call of {@link #next}.
   */
  final Slice value = new Slice();

  final @Nullable Dictionary dictionary;

  /**
   * Parquet's repetition level: the depth of the list that the value continues, or 0 at the start
   * of a row.
   */
  int repetition;

  /**
   * Parquet's definition level: how many of the optional or repeated fields on the value's path are
   * present, its own included.
   */
  int definition;

  /** The value's index in the dictionary, if {@link #isIndexed}. */
  int index;

  private final PageSource pages;
  private final ColumnDescriptor column;
  private final PrimitiveTypeName type;
  private final Plain plain;
  private final Slice page = new Slice();
  private final byte[] number = new byte[Long.BYTES];
  private IntSupplier repetitions = () -> 0;
  private IntSupplier definitions = () -> 0;
  private @Nullable RunLengthBitPackingHybridDecoder indexes;
  private @Nullable ValuesReader decoder;
  private int leftInPage;

  ValueReader(PageSource pages, Column column) throws IOException {
    this.pages = pages;
    this.column = column.descriptor();
    this.type = column.type().getPrimitiveTypeName();
    this.plain = Plain.of(column.type());
    this.dictionary = pages.readDictionary(plain);
  }

  /** Moves to the next value or null, or returns false at the end. */
  boolean next() throws IOException {
    while (leftInPage == 0) {
      if (!pages.hasNext()) {
        return false;
      }
      open(pages.next(page));
    }
    leftInPage--;
    repetition = repetitions.getAsInt();
    definition = definitions.getAsInt();
    if (repetition > column.getMaxRepetitionLevel()
        || definition > column.getMaxDefinitionLevel()) {
      throw new EOFException("a value lies deeper than its column");
    } else if (isNull()) {
      return true;
    } else if (indexes != null) {
      index = indexes.readInt();
      requireNonNull(dictionary, "a column lacks its dictionary").find(index, value);
    } else if (decoder != null) {
      decode(decoder);
    } else {
      plain.take(page, value);
    }
    return true;
  }

  boolean isNull() {
    return definition < column.getMaxDefinitionLevel();
  }

  boolean getBoolean() {
    return value.array[value.from] != 0;
  }

  int getInt() {
    return Words.getInt(value.array, value.from);
  }

  long getLong() {
    return Words.getLong(value.array, value.from);
  }

  float getFloat() {
    return Float.intBitsToFloat(getInt());
  }

  double getDouble() {
    return Double.longBitsToDouble(getLong());
  }

  /**
   * The value as a {@code Binary} that is marked as reused, so the library copies it to keep it.
   */
  Binary getBinary() {
    return Binary.fromReusedByteArray(value.array, value.from, value.length());
  }

  /** Whether the values of the current page are in the dictionary. */
  boolean isIndexed() {
    return indexes != null;
  }

  /** A page has its repetition levels, then its definition levels, and then its values. */
  private void open(PageHeader header) throws IOException {
    leftInPage = PageSource.count(header);
    if (leftInPage == 0) {
      return;
    }
    ByteBufferInputStream in =
        ByteBufferInputStream.wrap(ByteBuffer.wrap(page.array, page.from, page.length()));
    if (header.isSetData_page_header()) {
      DataPageHeader data = header.data_page_header;
      repetitions =
          start(data.repetition_level_encoding, ValuesType.REPETITION_LEVEL, in)::readInteger;
      definitions =
          start(data.definition_level_encoding, ValuesType.DEFINITION_LEVEL, in)::readInteger;
    } else {
      DataPageHeaderV2 data = header.data_page_header_v2;
      repetitions =
          levels(
              column.getMaxRepetitionLevel(), in.sliceStream(data.repetition_levels_byte_length));
      definitions =
          levels(
              column.getMaxDefinitionLevel(), in.sliceStream(data.definition_levels_byte_length));
    }
    page.from = page.to - in.available();
    openValues(PageSource.encoding(header), in);
  }

  private void openValues(Encoding encoding, ByteBufferInputStream in) throws IOException {
    ValuesReader previous = decoder;
    boolean isIndexed = PageSource.isIndexed(encoding);
    boolean isPlain = encoding == Encoding.PLAIN && type != PrimitiveTypeName.BOOLEAN;
    // Indexes start with their width in bits, which a page of nulls may leave out.
    indexes =
        isIndexed ? new RunLengthBitPackingHybridDecoder(page.isEmpty() ? 0 : in.read(), in) : null;
    decoder = isIndexed || isPlain ? null : start(encoding, ValuesType.VALUES, in);
    // Old writers let a value in delta encoding refer to the last one of the page before.
    if (decoder instanceof RequiresPreviousReader delta
        && previous instanceof RequiresPreviousReader) {
      delta.setPreviousReader(previous);
    }
  }

  private ValuesReader start(Encoding encoding, ValuesType part, ByteBufferInputStream in)
      throws IOException {
    ValuesReader reader =
        org.apache.parquet.column.Encoding.valueOf(encoding.name()).getValuesReader(column, part);
    reader.initFromPage(leftInPage, in);
    return reader;
  }

  private static IntSupplier levels(int deepest, ByteBufferInputStream in) {
    var levels = new RunLengthBitPackingHybridDecoder(BytesUtils.getWidthFromMaxInt(deepest), in);
    return deepest == 0 ? () -> 0 : () -> Uncheck.getAsInt(levels::readInt);
  }

  private void decode(ValuesReader from) {
    switch (type) {
      case BOOLEAN -> setNumber(from.readBoolean() ? 1 : 0, 1);
      case INT32 -> setNumber(from.readInteger(), Integer.BYTES);
      case INT64 -> setNumber(from.readLong(), Long.BYTES);
      case FLOAT -> setNumber(Float.floatToRawIntBits(from.readFloat()), Float.BYTES);
      case DOUBLE -> setNumber(Double.doubleToRawLongBits(from.readDouble()), Double.BYTES);
      default -> {
        ByteBuffer bytes = from.readBytes().toByteBuffer();
        int start = bytes.arrayOffset() + bytes.position();
        value.set(bytes.array(), start, start + bytes.remaining());
      }
    }
  }

  private void setNumber(long bits, int width) {
    Words.setLong(number, 0, bits);
    value.set(number, 0, width);
  }
}
