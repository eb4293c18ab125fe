package org.urlonce.split;

import java.io.Serializable;
import org.urlonce.FileStore;
import org.urlonce.codec.Text;
import org.urlonce.format.Head;
import org.urlonce.read.Position;
import org.urlonce.read.Source;

/**
 * One task's part of a file.
 *
 * @param index its place among all splits. Those of the inputs come first, in input order.
 * @param file the file
 * @param start it has the records that start from here
 * @param end and before here
 * @param output the name of the file's own output, if it has one
 */
public record Split(int index, File file, long start, long end, String output)
    implements Serializable {

  /** A file as it was when the job began. */
  public record File(FileStore.Entry entry, long marks, Text.Encoding encoding, Head head)
      implements Serializable {}

  long firstPosition() {
    return Position.firstOf(index);
  }

  boolean isInput() {
    return file.marks == Source.MAIN;
  }
}
