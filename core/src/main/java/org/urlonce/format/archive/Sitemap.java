package org.urlonce.format.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.BoundedXml;
import org.urlonce.format.Extractor;
import org.urlonce.format.LineStream;
import org.urlonce.work.Budget;

/**
 * Takes the {@code loc} of each {@code url} or {@code sitemap} out of a sitemap or its index.
 *
 * @param charset the encoding that the file's declaration names
 */
public record Sitemap(String charset) implements Extractor {
  /** The decoder by itself would ask the system for a few kilobytes at a time. */
  private static final int READ_BYTES = 64 << 10;

  private static final Pattern ENCODING =
      Pattern.compile("\\s*<\\?xml[^>]*encoding\\s*=\\s*[\"']([\\w.:-]+)");

  /**
   * The extractor for a file that begins with {@code start}. The declared encoding is ignored if
   * the file had a byte-order mark or declares UTF-16, because such text is UTF-8 at this point.
   */
  public static Sitemap of(String start, boolean marked) {
    Matcher named = ENCODING.matcher(start);
    boolean counts = !marked && named.lookingAt() && !named.group(1).matches("(?i)utf-?(8|16)");
    return new Sitemap(counts ? named.group(1) : UTF_8.name());
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, Budget budget)
      throws IOException {

    Reader text = new InputStreamReader(new BufferedInputStream(content, READ_BYTES), decoder());
    return new Locations(new Characters(text), budget.bytes());
  }

  @Override
  public long codeBytes() {
    return BoundedXml.CODE_BYTES;
  }

  private CharsetDecoder decoder() throws IOException {
    try {
      return Charset.forName(charset).newDecoder();
    } catch (IllegalArgumentException e) {
      throw new IOException("this sitemap has the unknown encoding " + charset, e);
    }
  }

  /** Drops white space and comment lines before the declaration. */
  private static final class Characters extends Reader {
    private final Reader text;

    private int linesDropped;
    private boolean begun;

    Characters(Reader text) {
      this.text = text;
    }

    @Override
    public int read(char[] into, int from, int count) throws IOException {
      int read = text.read(into, from, begun ? count : 1);
      for (boolean inComment = false;
          !begun
              && read > 0
              && ((inComment |= into[from] == '#') || Character.isWhitespace(into[from]));
          read = text.read(into, from, 1)) {
        linesDropped += into[from] == '\n' ? 1 : 0;
        inComment &= into[from] != '\n' && into[from] != '\r';
      }
      begun = true;

      return read;
    }

    @Override
    public void close() {}
  }

  private static final class Locations extends LineStream {
    private static final int LOC_DEPTH = 3;

    private final long memory;
    private final Characters text;
    private final StringBuilder location = new StringBuilder();
    private @Nullable BoundedXml reader;
    private String prefix = "";
    private int depth;
    private boolean inEntry;
    private boolean inLocation;
    private boolean hasEntries;
    private boolean hasLocations;

    Locations(Characters text, long memory) {
      this.memory = memory;
      this.text = text;
    }

    @Override
    protected boolean addLines(Bytes out) throws IOException {
      try {
        reader = reader == null ? new BoundedXml(text, memory) : reader;
        while (out.length() == 0 && reader.parser.hasNext()) {
          handle(reader, reader.next(), out);
        }
        return out.length() > 0;
      } catch (XMLStreamException e) {
        throw explain(e);
      }
    }

    private void handle(BoundedXml bounded, int event, Bytes out)
        throws XMLStreamException, IOException {
      XMLStreamReader xml = bounded.parser;
      if (event == XMLStreamConstants.START_ELEMENT) {
        enter(xml);

      } else if (event == XMLStreamConstants.END_ELEMENT && depth-- == LOC_DEPTH && inLocation) {
        out.add(KeyText.of(location.toString().trim().getBytes(UTF_8))).add('\n');
        inLocation = false;
      } else if (event == XMLStreamConstants.END_DOCUMENT && hasEntries && !hasLocations) {
        throw new IOException("the entries of this sitemap have no loc");

      } else if (inLocation && xml.hasText() && event != XMLStreamConstants.COMMENT) {
        bounded.addText(location);
      } else if (depth == LOC_DEPTH - 1
          && inEntry
          && xml.isCharacters()
          && xml.getText().contains("://")) {
        throw new XMLStreamException("an entry has a URL that is in no loc", xml.getLocation());
      }
    }

    /**
     * Handles a start tag. The elements for images and translations are skipped: they have a
     * different prefix from their entry, or are nested deeper.
     */
    private void enter(XMLStreamReader xml) throws XMLStreamException {
      String name = xml.getLocalName();

      String ownPrefix = name.substring(0, name.indexOf(':') + 1);
      String local = name.substring(ownPrefix.length()).toLowerCase(Locale.ROOT);
      if (++depth == LOC_DEPTH - 1) {
        hasEntries = true;
        prefix = ownPrefix;
        inEntry = local.equals("url") || local.equals("sitemap");
      }
      boolean isOurs = ownPrefix.isEmpty() || (inEntry && ownPrefix.equals(prefix));
      if (depth == 1 && !local.equals("urlset") && !local.equals("sitemapindex")) {
        throw new XMLStreamException(
            "its root is " + name + ", not urlset or sitemapindex", xml.getLocation());
      } else if (inLocation) {
        throw new XMLStreamException("a loc holds the element " + name, xml.getLocation());
      } else if (isOurs && local.equals("loc") && inEntry && depth == LOC_DEPTH) {
        inLocation = true;
        hasLocations = true;
        location.setLength(0);
      } else if (isOurs
          && (local.equals("url") ? depth >= LOC_DEPTH : local.equals("loc") && !inEntry)) {
        throw new XMLStreamException("a " + local + " is out of its place", xml.getLocation());
      }
    }

    private IOException explain(XMLStreamException fault) {
      if (fault.getNestedException() instanceof CharacterCodingException) {
        return new IOException(
            "this sitemap has bytes that are not in the encoding that it declares", fault);
      } else if (fault.getNestedException() instanceof IOException cause) {
        return cause;
      }
      String line =
          fault.getLocation() == null
              ? ""
              : "line " + (fault.getLocation().getLineNumber() + text.linesDropped) + ": ";
      String detail = String.valueOf(fault.getMessage()).replaceFirst("(?s).*Message: ", "");
      return new IOException(line + "this sitemap is cut short or damaged (" + detail + ")", fault);
    }
  }
}
