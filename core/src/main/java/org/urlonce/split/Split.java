package org.urlonce.split;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.urlonce.FileStore;
import org.urlonce.codec.Text;
import org.urlonce.codec.ZipMember;
import org.urlonce.format.Head;
import org.urlonce.read.chunk.Position;
import org.urlonce.read.source.MemberSource;
import org.urlonce.read.source.SheetSource;
import org.urlonce.read.source.Source;

/**
 * One task's part of a file.
 *
 * @param index its index among all splits. Those of the inputs come first, in input order.
 * @param file the file
 * @param start the split has the records that start at or after this offset
 * @param end the offset before which the split's records start
 * @param output the name of the file's own output, if it has one
 */
public record Split(int index, File file, long start, long end, String output)
    implements Serializable {

  /** A file, a member or a sheet, as it was when the job began. */
  public record File(
      FileStore.Entry entry,
      @Nullable ZipMember member,
      @Nullable String sheet,
      String name,
      long marks,
      Text.Encoding encoding,
      Head head)
      implements Serializable {
    static File of(Source source) {
      Source whole = source instanceof SheetSource sheet ? sheet.book() : source;
      return new File(
          ((StoreSource) source.container()).entry(),
          whole instanceof MemberSource inside ? inside.member() : null,
          source instanceof SheetSource sheet ? sheet.sheet() : null,
          source.name(),
          source.marks(),
          source.encoding(),
          source.head());
    }

    /** Its records that start between two offsets. A member of an archive is read whole. */
    Source open(FileStore files, long start, long end, long memory) {
      Source source =
          member == null
              ? new StoreSource(files, entry, marks, start, end)
              : new MemberSource(new StoreSource(files, entry, marks), member, memory);
      source = sheet == null ? source : new SheetSource(source, sheet);
      // Only the first part has the head.
      source.recognize(encoding, start == 0 ? head : new Head(head.layout()));
      return source;
    }
  }

  long firstPosition() {
    return Position.firstOf(index);
  }

  boolean isInput() {
    return file.marks == Source.MAIN;
  }
}
