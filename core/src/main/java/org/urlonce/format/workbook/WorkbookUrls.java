package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BoundedXml;
import org.urlonce.format.Extractor;
import org.urlonce.format.extract.UrlLines;

/**
 * Takes the URLs out of all sheets of a workbook: those in the cells, and after each sheet those
 * behind its cells.
 *
 * @param tempDirectory see {@link Workbook}
 */
public record WorkbookUrls(String tempDirectory) implements Extractor {
  /** What a map takes for an entry, beside its characters. */
  private static final int ENTRY_BYTES = 130;

  @Override
  public long codeBytes() {
    return BoundedXml.CODE_BYTES;
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, long memory)
      throws IOException {
    return new Walk(new Workbook(file.get(), memory, tempDirectory));
  }

  private static final class Walk extends UrlLines {
    private final Workbook book;

    /** A workbook keeps the fragment of a link apart from the rest, by the id of that. */
    private final Map<String, String> fragments = new HashMap<>();

    private int index;
    private @Nullable Sheet sheet;
    private @Nullable Part links;

    Walk(Workbook book) {
      this.book = book;
    }

    @Override
    protected boolean advance() throws IOException {
      if (links != null) {
        readLink(links);
      } else if (sheet != null && sheet.next()) {
        Stream.concat(sheet.cells.stream(), sheet.links.stream()).forEach(this::read);
      } else if (sheet != null) {
        readFragments(sheet.part);
        sheet.close();
        sheet = null;
        links = book.openRelations(book.sheets.get(index++));
      } else if (index < book.sheets.size()) {
        sheet = book.openSheet(book.sheets.get(index));
      } else {
        return false;
      }
      return true;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(sheet, links, book);
    }

    private void readFragments(Part rest) throws IOException {
      fragments.clear();
      for (long held = 0; rest.find("hyperlink"); ) {
        if (!rest.get("location").isEmpty() && !rest.get("id").isEmpty()) {
          fragments.put(rest.get("id"), "#" + rest.get("location"));
          held += ENTRY_BYTES + rest.get("location").length() + rest.get("id").length();
        }
        if (held > 2 * book.share) {
          throw new IOException(
              "a sheet has too many links for the memory; give a larger --memory");
        }
      }
    }

    private void readLink(Part relations) throws IOException {
      if (!relations.find("Relationship")) {
        relations.close();
        links = null;
        return;
      }
      Workbook.Relation link = Workbook.relationAt(relations);
      if (link.type().endsWith("/hyperlink")) {
        finder.inString(
            Slice.of((link.target() + fragments.getOrDefault(link.id(), "")).getBytes(UTF_8)));
      }
    }

    private void read(String cell) {
      finder.inCell(Slice.of(cell.getBytes(UTF_8)));
    }
  }
}
