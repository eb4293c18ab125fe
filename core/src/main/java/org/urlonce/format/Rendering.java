package org.urlonce.format;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.settings.Writing;

/** What the other packages know of writing a format. Each {@link Layout} has one. */
public interface Rendering {
  /** The name of the column or field that holds an added key. */
  String KEY_NAME = "urlonce_key";

  /** For records that are lines and nothing more. */
  Rendering LINES = () -> Format.LINES;

  Format format();

  /** The text to write above the records, when {@code addedColumns} are put before each record. */
  default Bytes header(List<String> addedColumns) {
    return new Bytes();
  }

  /** What follows a column that is put before a record. */
  default byte separator() {
    return '\t';
  }

  /** Adds a record, less its line end, with its key beside it. */
  default void addWithKey(@Nullable Slice key, Slice record, Bytes out) {
    addKeyText(key == null ? new Slice() : key, out).add('\t').add(record);
  }

  /** Appends a key in its printed form: see {@link org.urlonce.KeyText}. */
  static Bytes addKeyText(Slice key, Bytes out) {
    boolean isItsText =
        key.isEmpty()
            || (key.array[key.from] >= 0 && Lines.end(key.array, key.from, key.to) == key.to);
    return isItsText ? out.add(key) : new KeyEscapes(key, '\n').add(key.from, key.to, out);
  }

  /** The extension of a file of such records, with its dot. */
  default String extension() {
    return format().extension();
  }

  /** Copies the records from their files, or is null if they are written as text. */
  default @Nullable RowCopier copier() {
    return null;
  }

  default boolean isCopied() {
    return copier() != null;
  }

  /** Like {@link #isCopied}, for a job's main output. Printed keys are always written as text. */
  default boolean isCopiedFor(Writing writing) {
    return isCopied() && !writing.printKey();
  }
}
