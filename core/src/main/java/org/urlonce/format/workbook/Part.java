package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.urlonce.codec.Text;
import org.urlonce.format.BoundedXml;
import org.urlonce.work.Workers;

/** A cursor over the elements of one XML file in a workbook. Names have no prefixes here. */
final class Part implements Closeable {
  /** XML has no way to write some characters, so a workbook writes _x000D_. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final InputStream bytes;
  private final BoundedXml xml;
  private final StringBuilder text = new StringBuilder();
  private String name = "";
  private int depth;

  Part(InputStream member, long memory) throws IOException {
    this.bytes = Text.open(member, memory, 0).stream();
    try {
      this.xml = new BoundedXml(new InputStreamReader(bytes, UTF_8.newDecoder()), memory);
    } catch (XMLStreamException e) {
      bytes.close();
      throw explain(e);
    }
  }

  /**
   * Moves to the next element inside the enclosing element at depth {@code outer}. Returns false at
   * the end of the enclosing element.
   */
  boolean nextWithin(int outer) throws IOException {
    while (depth >= outer) {
      int event = next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return true;
      } else if (event == XMLStreamConstants.END_DOCUMENT) {
        return false;
      }
    }
    return false;
  }

  /** Moves to the next element with a name, anywhere. */
  boolean find(String wanted) throws IOException {
    while (nextWithin(0)) {
      if (is(wanted)) {
        return true;
      }
    }
    return false;
  }

  /** Reads to the end of the file, so that its checksum is verified. */
  void skipRest() throws IOException {
    while (nextWithin(0)) {
      Workers.checkInterrupt();
    }
  }

  boolean is(String wanted) {
    return name.endsWith(wanted)
        && (name.length() == wanted.length()
            || name.charAt(name.length() - wanted.length() - 1) == ':');
  }

  int depth() {
    return depth;
  }

  /** The value of an attribute of the current element, or "" if it has none of that name. */
  String get(String attribute) {
    for (int i = 0; i < xml.parser.getAttributeCount(); i++) {
      if (xml.parser.getAttributeLocalName(i).equals(attribute)
          && !"xmlns".equals(xml.parser.getAttributePrefix(i))) {
        return xml.parser.getAttributeValue(i);
      }
    }
    return "";
  }

  /**
   * Reads the text of the current element. Runs of rich text are joined, and phonetic guides are
   * left out.
   */
  String text() throws IOException {
    text.setLength(0);
    boolean isLeaf = !is("si") && !is("is");
    int guide = Integer.MAX_VALUE;
    for (int own = depth, event = 0; depth >= own; event = next()) {
      guide =
          event == XMLStreamConstants.START_ELEMENT && is("rPh")
              ? depth
              : depth < guide ? Integer.MAX_VALUE : guide;
      if ((event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA)
          && (isLeaf || is("t"))
          && depth < guide) {
        xml.addText(text);
      }
    }
    return text.indexOf("_x") < 0
        ? text.toString()
        : ESCAPE
            .matcher(text)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  private int next() throws IOException {
    try {
      int event = xml.parser.hasNext() ? xml.next() : XMLStreamConstants.END_DOCUMENT;
      if (event == XMLStreamConstants.START_ELEMENT) {
        name = xml.parser.getLocalName();
        depth++;
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        name = "";
        depth--;
      }
      return event;
    } catch (XMLStreamException e) {
      throw explain(e);
    }
  }

  private static IOException explain(XMLStreamException fault) {
    return fault.getNestedException() instanceof IOException cause
            && !(cause instanceof CharacterCodingException)
        ? cause
        : Workbook.damaged("its XML is broken");
  }
}
