package org.urlonce.format;

import java.io.IOException;
import java.io.Reader;
import java.util.HashSet;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * The JDK's XML parser with a memory limit. It expands no custom entities, reads no other files,
 * and treats a namespace prefix as part of the name.
 */
public final class BoundedXml {
  /** What the parser's code takes of the process's memory. */
  public static final int CODE_BYTES = 4 << 20;

  /** About how many bytes the parser's buffers take for each character of one value. */
  private static final int BYTES_PER_CHARACTER = 8;

  /** The parser keeps each name that it has seen. A real file has some hundreds at most. */
  private static final int MOST_NAME_CHARACTERS = 50_000;

  public final XMLStreamReader parser;
  private final long most;
  private final Set<String> names = new HashSet<>();
  private long nameCharacters;
  private long sinceEvent;

  /**
   * Takes characters and not bytes, since the parser's own decoder would print its errors to
   * standard error.
   */
  public BoundedXml(Reader text, long memory) throws XMLStreamException {
    this.most = memory / BYTES_PER_CHARACTER;
    this.parser =
        factory()
            .createXMLStreamReader(
                new Reader() {
                  @Override
                  public int read(char[] into, int from, int count) throws IOException {
                    int read = text.read(into, from, count);
                    checkLength(sinceEvent += read);
                    return read;
                  }

                  @Override
                  public void close() {}
                });
  }

  /** Moves to the next event. */
  public int next() throws XMLStreamException, IOException {
    sinceEvent = 0;
    int event = parser.next();
    if (event == XMLStreamConstants.START_ELEMENT) {
      count(parser.getLocalName());
      for (int i = 0; i < parser.getAttributeCount(); i++) {
        count(parser.getAttributePrefix(i));
        count(parser.getAttributeLocalName(i));
      }
    } else if (event == XMLStreamConstants.PROCESSING_INSTRUCTION) {
      count(parser.getPITarget());
    } else if (event == XMLStreamConstants.ENTITY_REFERENCE) {
      throw new XMLStreamException(
          "it has the entity &" + parser.getLocalName() + ";, and none is read",
          parser.getLocation());
    }
    return event;
  }

  /** Appends the text of the parser's current event to {@code value}. */
  public void addText(StringBuilder value) throws IOException {
    checkLength(
        value
            .append(parser.getTextCharacters(), parser.getTextStart(), parser.getTextLength())
            .length());
  }

  private void checkLength(long length) throws IOException {
    if (length > most) {
      throw new IOException(
          "a tag or value has over " + most + " characters; a larger --memory raises that limit");
    }
  }

  private void count(String name) throws IOException {
    nameCharacters += name.isEmpty() || !names.add(name) ? 0 : name.length();
    if (nameCharacters > MOST_NAME_CHARACTERS) {
      throw new IOException("it has too many different names of elements and attributes");
    }
  }

  private static XMLInputFactory factory() {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_REPLACING_ENTITY_REFERENCES, false);
    // Many sitemaps use a prefix that they never declare.
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    // Lift these limits, because each &amp; counts toward them.
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.maxElementDepth", 100);
    return factory;
  }
}
