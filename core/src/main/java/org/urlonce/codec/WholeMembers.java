package org.urlonce.codec;

import com.fulcrumgenomics.jlibdeflate.DecompressionResult;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import org.urlonce.bytes.Slice;

/**
 * Unpacks gzip members that are wholly in memory. libdeflate does this twice as fast as a streaming
 * decoder.
 */
public final class WholeMembers {
  private WholeMembers() {}

  /**
   * Unpacks members into {@code room} until one is incomplete, is damaged or does not fit. Moves
   * the start of each slice past the bytes used. No error is reported: the caller gives the
   * remaining members to a streaming decoder. On a system that libdeflate is not built for, all
   * members remain.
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
      }
    } catch (LinkageError e) {
      GzipPiece.lacksLibrary = true;
    } catch (LibdeflateException expected) {
      // The slices show how far the unpacking got.
    }
  }
}
