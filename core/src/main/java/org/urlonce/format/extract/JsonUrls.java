package org.urlonce.format.extract;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOSupplier;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Extractor;
import org.urlonce.format.json.JsonScalar;
import org.urlonce.work.Budget;

/**
 * Takes the URLs out of JSON of any shape. It looks only for strings, so it needs no more memory
 * than the longest string does.
 *
 * @param readsBetween whether URLs outside strings count too, such as those in a line that is not
 *     JSON
 */
public record JsonUrls(boolean readsBetween) implements Extractor {
  /**
   * A string is in memory in several forms: as written, unescaped, and as the URL finder sees it.
   */
  private static final int COPIES = 6;

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget) {
    return new UrlLines() {
      private final Slice input = new Slice().set(new byte[32 << 10], 0, 0);
      private final Bytes piece = new Bytes();
      private final Bytes unescaped = new Bytes();
      private final Slice text = new Slice();
      private boolean inString;

      @Override
      protected boolean hasMoreAtHand() {
        return false;
      }

      @Override
      protected boolean advance() throws IOException {
        int count = content.read(input.array);
        for (input.set(input.array, 0, Math.max(0, count)); !input.isEmpty(); ) {
          int end = Words.find(input.array, input.from, input.to, '"', '\n');
          if (piece.add(input.array, input.from, end).length() > budget.bytes() / COPIES) {
            throw new IOException(
                "a JSON string has over "
                    + budget.bytes() / COPIES
                    + " bytes; a larger --memory raises that limit");
          }
          input.from = Math.min(end + 1, input.to);
          if (end < input.to) {
            endPiece(input.array[end] == '"');
          }
        }
        if (count < 0) {
          endPiece(false);
        }
        return count >= 0;
      }

      /**
       * Handles the text up to a quote or a line end. No string spans lines, so one broken line
       * spoils no other.
       */
      private void endPiece(boolean atQuote) {
        int escapes = 0;
        while (inString
            && escapes < piece.length()
            && piece.array()[piece.length() - 1 - escapes] == '\\') {
          escapes++;
        }
        if (atQuote && escapes % 2 == 1) {
          piece.add('"');
          return;
        }
        text.set(piece);
        if (inString && text.find('\\') < text.to && JsonScalar.isWellEscaped(text)) {
          text.set(JsonScalar.unescape(text, unescaped.clear()));
        }
        if (inString && atQuote) {
          finder.inString(text);
        } else if (inString || readsBetween) {
          finder.inText(text);
        }
        inString = atQuote && !inString;
        piece.clear();
      }
    };
  }
}
