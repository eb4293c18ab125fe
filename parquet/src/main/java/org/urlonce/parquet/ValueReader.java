package org.urlonce.parquet;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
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
 * Goes through the values of a column, a vector at a time. Each value or null has a <i>slot</i> in
 * some flat arrays. Whatever its page's encoding, a value is given as {@link Plain} has it, and a
 * boolean as one byte. Plain values and those of a dictionary are not copied.
 */
final class ValueReader {
  static final int SLOTS = 512;

  /** The memory of a reader's arrays. */
  static final int BYTES = 40 * SLOTS;

  /** A vector ends once the library has made this many bytes of values for it. */
  private static final int MOST_DECODED = 16 << 10;

  private static final Levels NO_LEVELS = (into, count) -> {};

  /** The slots of the vector are those from {@code from} up to {@code to}. */
  int from;

  int to;

  /**
   * Parquet's repetition level: the depth of the list that a value continues, or 0 at the start of
   * a row.
   */
  final int[] repetitions = new int[SLOTS];

  /**
   * Parquet's definition level: how many of the optional or repeated fields on a value's path are
   * present, its own included.
   */
  final int[] definitions = new int[SLOTS];

  /** Each value's index in the dictionary, if {@link #isIndexed}. */
  final int[] indexes = new int[SLOTS];

  /** Where each value lies in its array. A null has no bytes. */
  final int[] starts = new int[SLOTS];

  final int[] ends = new int[SLOTS];

  private final PageSource pages;
  private final ColumnDescriptor column;
  private final PrimitiveTypeName type;
  private final Plain plain;
  private final int deepest;
  private final Slice page = new Slice();

  /** The array of all values, unless the library gives each one in an array of its own. */
  private byte[] array = {};

  private byte @Nullable [][] arrays;
  private Levels repetitionLevels = NO_LEVELS;
  private Levels definitionLevels = NO_LEVELS;
  private @Nullable RunDecoder indexRuns;
  private @Nullable ValuesReader decoder;
  private int leftInPage;

  /** How many slots have their levels, and how many of those are not null. */
  private int slots;

  private int present;

  private interface Levels {
    void read(int[] into, int count) throws IOException;
  }

  ValueReader(PageSource pages, Column column) {
    this.pages = pages;
    this.column = column.descriptor();
    this.type = column.type().getPrimitiveTypeName();
    this.plain = Plain.of(column.type());
    this.deepest = this.column.getMaxDefinitionLevel();
  }

  /**
   * Moves to the next vector, or returns false at the end. The values of the last one are gone
   * then.
   */
  boolean next() throws IOException {
    if (to == slots && !readLevels()) {
      return false;
    }
    from = to;
    to = slots;
    if (indexRuns != null) {
      findIndexed(indexRuns);
    } else if (decoder != null) {
      decode(decoder);
    } else {
      findPlain();
    }
    return true;
  }

  /** Whether each slot is a row. */
  boolean isFlat() {
    return column.getMaxRepetitionLevel() == 0;
  }

  /** False if the vector surely has no null. */
  boolean mayHaveNulls() {
    return present < slots;
  }

  boolean isNull(int slot) {
    return definitions[slot] < deepest;
  }

  /** Whether the values of the vector are in the dictionary. */
  boolean isIndexed() {
    return indexRuns != null;
  }

  /** Whether the values of the vector lie one after another, in plain encoding. */
  boolean isPlain() {
    return indexRuns == null && decoder == null;
  }

  byte[] array(int slot) {
    return arrays == null ? array : arrays[slot];
  }

  Slice value(int slot, Slice into) {
    return into.set(array(slot), starts[slot], ends[slot]);
  }

  boolean getBoolean(int slot) {
    return array[starts[slot]] != 0;
  }

  /** The bits of a number of four bytes. */
  int getInt(int slot) {
    return Words.getInt(array, starts[slot]);
  }

  /** The bits of a number of eight bytes. */
  long getLong(int slot) {
    return Words.getLong(array, starts[slot]);
  }

  /** A value as a {@code Binary} that is marked as reused, so the library copies it to keep it. */
  Binary getBinary(int slot) {
    return Binary.fromReusedByteArray(array(slot), starts[slot], ends[slot] - starts[slot]);
  }

  private boolean readLevels() throws IOException {
    while (leftInPage == 0) {
      // The last page must not take memory beside the next one.
      array = page.clear().array;
      arrays = null;
      repetitionLevels = NO_LEVELS;
      definitionLevels = NO_LEVELS;
      indexRuns = null;
      decoder = decoder instanceof RequiresPreviousReader ? decoder : null;
      PageHeader header = pages.next(page);
      if (header == null) {
        return false;
      }
      open(header);
    }
    to = 0;
    slots = Math.min(SLOTS, leftInPage);
    leftInPage -= slots;
    repetitionLevels.read(repetitions, slots);
    definitionLevels.read(definitions, slots);
    int mostRepeated = column.getMaxRepetitionLevel();
    int excess = 0;
    int nulls = 0;
    for (int slot = 0; slot < slots; slot++) {
      excess |= (mostRepeated - repetitions[slot]) | (deepest - definitions[slot]);
      nulls += (definitions[slot] - deepest) >>> (Integer.SIZE - 1);
    }
    if (excess < 0) {
      throw new EOFException("a value lies deeper than its column");
    }
    present = slots - nulls;
    return true;
  }

  private void findPlain() throws EOFException {
    byte[] bytes = array;
    int at = page.from;
    for (int slot = 0; slot < slots; slot++) {
      starts[slot] = isNull(slot) ? at : plain.start(at);
      at = isNull(slot) ? at : plain.end(bytes, at, page.to);
      ends[slot] = at;
    }
    page.from = at;
  }

  private void findIndexed(RunDecoder runs) throws IOException {
    runs.read(indexes, present);
    Dictionary values = pages.dictionary();
    // The indexes move to their slots. Going backwards, none is overwritten before it has moved.
    for (int slot = slots - 1, next = present; slot >= 0; slot--) {
      if (isNull(slot)) {
        ends[slot] = starts[slot];
      } else {
        int index = indexes[--next];
        indexes[slot] = index;
        starts[slot] = requireNonNull(values, "a column lacks its dictionary").start(index);
        ends[slot] = values.end(index);
      }
    }
  }

  /**
   * A short page of values in delta encoding can stand for many long ones, so the vector may end
   * early.
   */
  private void decode(ValuesReader values) {
    if (arrays != null) {
      Arrays.fill(arrays, 0, from == 0 ? SLOTS : from, null);
    }
    long bytes = 0;
    for (to = from; to < slots && bytes < MOST_DECODED; bytes += ends[to] - starts[to], to++) {
      if (isNull(to)) {
        ends[to] = starts[to];
        continue;
      }
      switch (type) {
        case BOOLEAN -> setNumber(values.readBoolean() ? 1 : 0, 1);
        case INT32 -> setNumber(values.readInteger(), Integer.BYTES);
        case INT64 -> setNumber(values.readLong(), Long.BYTES);
        case FLOAT -> setNumber(Float.floatToRawIntBits(values.readFloat()), Float.BYTES);
        case DOUBLE -> setNumber(Double.doubleToRawLongBits(values.readDouble()), Double.BYTES);
        default -> setBytes(values.readBytes().toByteBuffer());
      }
    }
  }

  private void setNumber(long bits, int width) {
    starts[to] = to * Long.BYTES;
    ends[to] = starts[to] + width;
    Words.setLong(array, starts[to], bits);
  }

  private void setBytes(ByteBuffer value) {
    arrays = arrays != null ? arrays : new byte[SLOTS][];
    arrays[to] = value.array();
    starts[to] = value.arrayOffset() + value.position();
    ends[to] = starts[to] + value.remaining();
  }

  /** A page has its repetition levels, then its definition levels, and then its values. */
  private void open(PageHeader header) throws IOException {
    leftInPage = PageHeaders.count(header);
    if (leftInPage == 0) {
      return;
    } else if (header.isSetData_page_header()) {
      DataPageHeader data = header.data_page_header;
      repetitionLevels =
          levels(
              data.repetition_level_encoding,
              ValuesType.REPETITION_LEVEL,
              column.getMaxRepetitionLevel());
      definitionLevels =
          levels(data.definition_level_encoding, ValuesType.DEFINITION_LEVEL, deepest);
    } else {
      DataPageHeaderV2 data = header.data_page_header_v2;
      repetitionLevels = runs(data.repetition_levels_byte_length, column.getMaxRepetitionLevel());
      definitionLevels = runs(data.definition_levels_byte_length, deepest);
    }
    openValues(PageHeaders.encoding(header));
  }

  private void openValues(Encoding encoding) throws IOException {
    ValuesReader previous = decoder;
    boolean isIndexed = PageHeaders.isIndexed(encoding);
    boolean isPlain = encoding == Encoding.PLAIN && type != PrimitiveTypeName.BOOLEAN;
    // Indexes start with their width in bits, which a page of nulls may leave out.
    indexRuns =
        isIndexed
            ? new RunDecoder(page.isEmpty() ? 0 : page.array[page.from++] & 0xFF, page)
            : null;
    decoder = isIndexed || isPlain ? null : decoder(encoding, ValuesType.VALUES);
    Dictionary dictionary = pages.dictionary();
    array =
        isPlain
            ? page.array
            : isIndexed && dictionary != null ? dictionary.page : new byte[SLOTS * Long.BYTES];
    // Old writers let a value in delta encoding refer to the last one of the page before.
    if (decoder instanceof RequiresPreviousReader delta
        && previous instanceof RequiresPreviousReader) {
      delta.setPreviousReader(previous);
    }
  }

  /** The levels in a page of version 1. Very old writers packed them with no runs. */
  private Levels levels(Encoding encoding, ValuesType part, int greatest) throws IOException {
    if (encoding == Encoding.RLE || greatest == 0) {
      return runs(greatest == 0 ? 0 : page.takeInt(), greatest);
    }
    ValuesReader levels = decoder(encoding, part);
    return (into, count) -> {
      for (int slot = 0; slot < count; slot++) {
        into[slot] = levels.readInteger();
      }
    };
  }

  private Levels runs(int length, int greatest) throws EOFException {
    if (length < 0 || length > page.length()) {
      throw new EOFException("the levels do not fit their page");
    }
    page.from += length;
    return greatest == 0
        ? NO_LEVELS
        : new RunDecoder(
                RunEncoder.widthFor(greatest),
                new Slice().set(page.array, page.from - length, page.from))
            ::read;
  }

  /** The library's reader for the next part of the page. */
  private ValuesReader decoder(Encoding encoding, ValuesType part) throws IOException {
    ByteBufferInputStream in =
        ByteBufferInputStream.wrap(ByteBuffer.wrap(page.array, page.from, page.length()));
    ValuesReader reader =
        org.apache.parquet.column.Encoding.valueOf(encoding.name()).getValuesReader(column, part);
    reader.initFromPage(leftInPage, in);
    page.from = page.to - in.available();
    return reader;
  }
}
