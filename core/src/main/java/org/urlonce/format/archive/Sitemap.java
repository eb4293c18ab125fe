package org.urlonce.format.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.urlonce.KeyText;
import org.urlonce.bytes.Bytes;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Extractor;
import org.urlonce.format.LineStream;

/**
 * Takes the {@code loc} of each {@code url} or {@code sitemap} out of a sitemap or its index.
 *
 * @param charset the encoding that the file's declaration names
 */
public record Sitemap(String charset) implements Extractor {
  private static final Pattern ENCODING =
      Pattern.compile("\\s*<\\?xml[^>]*encoding\\s*=\\s*[\"']([\\w.:-]+)");

  /** The parser's buffers take about so many bytes for each character of one value. */
  private static final int BYTES_PER_CHARACTER = 8;

  /** For a file that starts so. UTF-16 has become UTF-8 by now, and a mark overrides any name. */
  public static Sitemap of(String start, boolean marked) {
    Matcher named = ENCODING.matcher(start);
    boolean counts = !marked && named.lookingAt() && !named.group(1).matches("(?i)utf-?(8|16)");
    return new Sitemap(counts ? named.group(1) : UTF_8.name());
  }

  @Override
  public InputStream lines(InputStream content, IOSupplier<RandomFile> file, long memory)
      throws IOException {
    // The parser's own decoder would print its faults to standard error.
    Reader text = new InputStreamReader(content, decoder());
    return new Locations(new Characters(text, memory / BYTES_PER_CHARACTER));
  }

  @Override
  public long codeBytes() {
    return 4 << 20;
  }

  private CharsetDecoder decoder() throws IOException {
    try {
      return Charset.forName(charset).newDecoder();
    } catch (IllegalArgumentException e) {
      throw new IOException("this sitemap has the unknown encoding " + charset, e);
    }
  }

  /**
   * Drops white space and comment lines before the declaration, and bounds what the parser holds
   * for one event.
   */
  private static final class Characters extends Reader {
    private final Reader text;
    private final long most;
    private long sinceEvent;
    private int linesDropped;
    private boolean begun;

    Characters(Reader text, long most) {
      this.text = text;
      this.most = most;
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
      sinceEvent += read;
      check(sinceEvent);
      return read;
    }

    void check(long length) throws IOException {
      if (length > most) {
        throw new IOException(
            "a tag or value has over " + most + " characters; a larger --memory raises that limit");
      }
    }

    @Override
    public void close() {}
  }

  private static final class Locations extends LineStream {
    private static final int LOC_DEPTH = 3;

    /** The parser keeps each name that it has seen. A sitemap has some dozens. */
    private static final int MOST_NAME_CHARACTERS = 50_000;

    private final Set<String> names = new HashSet<>();
    private long nameCharacters;
    private final Characters text;
    private final StringBuilder location = new StringBuilder();
    private @Nullable XMLStreamReader parser;
    private String prefix = "";
    private int depth;
    private boolean inEntry;
    private boolean inLocation;
    private boolean hasEntries;
    private boolean hasLocations;

    Locations(Characters text) {
      this.text = text;
    }

    @Override
    protected boolean addLines(Bytes out) throws IOException {
      try {
        parser = parser == null ? factory().createXMLStreamReader(text) : parser;
        while (out.length() == 0 && parser.hasNext()) {
          text.sinceEvent = 0;
          handle(parser, parser.next(), out);
        }
        return out.length() > 0;
      } catch (XMLStreamException e) {
        throw explain(e);
      }
    }

    private void handle(XMLStreamReader xml, int event, Bytes out)
        throws XMLStreamException, IOException {
      if (event == XMLStreamConstants.START_ELEMENT) {
        enter(xml);
      } else if (event == XMLStreamConstants.PROCESSING_INSTRUCTION) {
        count(xml.getPITarget());
      } else if (event == XMLStreamConstants.END_ELEMENT && depth-- == LOC_DEPTH && inLocation) {
        out.add(KeyText.of(location.toString().trim().getBytes(UTF_8))).add('\n');
        inLocation = false;
      } else if (event == XMLStreamConstants.END_DOCUMENT && hasEntries && !hasLocations) {
        throw new IOException("the entries of this sitemap have no loc");
      } else if (event == XMLStreamConstants.ENTITY_REFERENCE) {
        throw new XMLStreamException(
            "it has the entity &" + xml.getLocalName() + ";, and none is read", xml.getLocation());
      } else if (inLocation && xml.hasText() && event != XMLStreamConstants.COMMENT) {
        text.check(
            location
                .append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength())
                .length());
      } else if (depth == LOC_DEPTH - 1
          && inEntry
          && xml.isCharacters()
          && xml.getText().contains("://")) {
        throw new XMLStreamException("an entry has a URL that is in no loc", xml.getLocation());
      }
    }

    /** Images and translations have another prefix than their entry, or lie deeper. */
    private void enter(XMLStreamReader xml) throws XMLStreamException, IOException {
      String name = xml.getLocalName();
      count(name);
      for (int i = 0; i < xml.getAttributeCount(); i++) {
        count(xml.getAttributePrefix(i));
        count(xml.getAttributeLocalName(i));
      }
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

    private void count(String name) throws IOException {
      nameCharacters += names.add(name) ? name.length() : 0;
      if (nameCharacters > MOST_NAME_CHARACTERS) {
        throw new IOException(
            "it has too many different names of elements and attributes to be a sitemap");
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

    private static XMLInputFactory factory() {
      XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
      factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
      factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
      factory.setProperty(XMLInputFactory.IS_REPLACING_ENTITY_REFERENCES, false);
      // Many sitemaps use a prefix that they never declare.
      factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
      // Each &amp; counts toward these.
      factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
      factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
      factory.setProperty("jdk.xml.maxElementDepth", 100);
      return factory;
    }
  }
}
