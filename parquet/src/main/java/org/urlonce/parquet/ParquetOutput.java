package org.urlonce.parquet;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.spill.SpillFile;
import org.urlonce.spill.TempSpace;

/** A file that is being written, one finished column chunk after another. */
final class ParquetOutput implements Closeable {
  private final CountingOutputStream out;
  private final FileMetaData footer;
  private final int columns;

  /** The footer's entries for the row groups. They can spill, since there may be any number. */
  private final SpillFile groups;

  private final List<Long> groupPositions = new ArrayList<>();
  private List<ColumnChunk> chunks = new ArrayList<>();
  private long groupStart;
  private long chunkStart = Integer.BYTES;

  /** For each column that is an ordered category: the first input's name, and its labels. */
  private final Map<Integer, Map.Entry<String, Dictionary>> labels = new HashMap<>();

  /** Starts a file with a schema that has {@code columns} leaves, and with these metadata. */
  ParquetOutput(
      OutputStream file,
      List<SchemaElement> schema,
      int columns,
      @Nullable List<KeyValue> metadata,
      TempSpace space)
      throws IOException {
    this.out = new CountingOutputStream(new BufferedOutputStream(file, 64 << 10));
    this.columns = columns;
    this.groups = space.newFile();
    this.footer =
        new FileMetaData(1, schema, 0, new StoredGroups())
            .setKey_value_metadata(metadata)
            // Readers trust the statistics of strings only if a writer is named in this form.
            .setCreated_by("urlonce version 1.0.0 (build 0)")
            .setColumn_orders(
                Collections.nCopies(columns, ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    out.write(new Bytes().addInt(ParquetFile.MAGIC).toArray());
  }

  /** Where the chunk whose turn it is may write its first pages. */
  OutputStream stream() {
    return out;
  }

  /** Adds the next column chunk of a row group. The last column's chunk ends the group. */
  void add(ChunkCopy copy, int rows, PageSink pages) throws IOException {
    if (pages.labels != null) {
      checkSame(copy, pages.labels);
    }
    groupStart = chunks.isEmpty() ? chunkStart : groupStart;
    chunks.add(pages.writeTo(out, chunkStart));
    chunkStart = out.getByteCount();
    if (chunks.size() < columns) {
      return;
    }
    long unpacked =
        chunks.stream().mapToLong(chunk -> chunk.meta_data.total_uncompressed_size).sum();
    RowGroup group =
        new RowGroup(chunks, unpacked, rows)
            .setFile_offset(groupStart)
            .setTotal_compressed_size(out.getByteCount() - groupStart)
            .setSorting_columns(copy.file().footer().row_groups.get(copy.group()).sorting_columns);
    Bytes stored = new Bytes();
    Util.writeFileMetaData(new FileMetaData(0, List.of(), 0, List.of(group)), stored.asStream());
    groupPositions.add(groups.length());
    groups.append(0, stored);
    footer.num_rows += group.num_rows;
    chunks = new ArrayList<>();
  }

  /** Writes the footer. */
  void finish() throws IOException {
    long start = out.getByteCount();
    Util.writeFileMetaData(footer, CloseShieldOutputStream.wrap(out));
    out.write(
        new Bytes()
            .addInt(Math.toIntExact(out.getByteCount() - start))
            .addInt(ParquetFile.MAGIC)
            .toArray());
    out.flush();
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(out, groups);
  }

  private void checkSame(ChunkCopy copy, Dictionary own) throws UrlOnceException {
    Map.Entry<String, Dictionary> first =
        labels.computeIfAbsent(copy.column(), any -> Map.entry(copy.name(), own));
    if (!first.getKey().equals(copy.name()) && !first.getValue().hasSameValues(own)) {
      throw new UrlOnceException(
          first.getKey()
              + " and "
              + copy.name()
              + " have different ordered labels in the column '"
              + copy.target().path()
              + "', so their rows cannot share an output");
    }
  }

  private final class StoredGroups extends AbstractList<RowGroup> {
    @Override
    public RowGroup get(int index) {
      return Uncheck.get(
          () -> {
            Slice stored =
                groups.frameAt(groupPositions.get(index)).payload(new Slice(), new Bytes());
            return Util.readFileMetaData(
                    new ByteArrayInputStream(stored.array, stored.from, stored.length()))
                .row_groups
                .get(0);
          });
    }

    @Override
    public int size() {
      return groupPositions.size();
    }
  }
}
