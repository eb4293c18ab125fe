package org.urlonce.codec;

import com.fulcrumgenomics.jlibdeflate.DecompressionResult;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import org.urlonce.bytes.Slice;

/**
 * Unpacks gzip members that are in memory as a whole, which libdeflate does twice as fast as a
 * stream.
 */
public final class WholeMembers {
  private WholeMembers() {}

  /**
   * Unpacks members as far as they are whole and sound and have room, and moves the starts of both
   * slices past them. It reports no fault: what is left is for a reader of streams. On a system
   * that the library is not built for, that is all.
   */
  public static void unpack(Slice members, Slice room) {
    try (LibdeflateDecompressor library = new LibdeflateDecompressor()) {
      while (!members.isEmpty()) {
        DecompressionResult done =
            library.gzipDecompressEx(
                members.array,
                members.from,
                members.length(),
                room.array,
                room.from,
                room.length());
        members.from += done.inputBytesConsumed();
        room.from += done.outputBytesProduced();
        while (!members.isEmpty() && members.array[members.from] == 0) {
          members.from++;
        }
      }
    } catch (LinkageError e) {
      GzipPiece.lacksLibrary = true;
    } catch (LibdeflateException expected) {
      // The slices say how far it has got.
    }
  }
}
