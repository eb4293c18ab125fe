package org.urlonce.format.extract;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Comment;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.nodes.XmlDeclaration;
import org.jsoup.parser.ParseSettings;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jsoup.parser.Tag;
import org.jsoup.parser.TagSet;
import org.jspecify.annotations.Nullable;
import org.urlonce.bytes.Slice;
import org.urlonce.work.Workers;

/**
 * Shows a finder the attributes and texts of HTML or XML, a few elements at a time.
 *
 * <p>It uses jsoup's parser for XML on both. The one for HTML moves, copies and drops tags as a
 * browser does. No element may lie in another, so each is let go as soon as the next one starts.
 */
final class MarkupLinks {
  /** Attributes and elements whose whole value is a link, whatever it holds. */
  private static final Set<String> LINKS =
      Set.of("href", "src", "action", "link", "loc", "url", "uri");

  /** Attributes that may have words after a URL. */
  private static final Set<String> WORDY =
      Set.of(
          "srcset",
          "imagesrcset",
          "data-srcset",
          "title",
          "alt",
          "content",
          "placeholder",
          "aria-label");

  private static final Pattern TAG = Pattern.compile("<[a-zA-Z][^<>]*+>");
  private static final Pattern PAIR = Pattern.compile("\\S++\\s*+(\\S*+)");

  /** The parser keeps each name that it has seen. A real file has some hundreds at most. */
  private static final int MOST_NAME_CHARACTERS = 50_000;

  private static final int ELEMENTS_AT_ONCE = 32;

  private final UrlFinder finder;
  private final MarkupReader text;
  private final boolean isNested;
  private final Element document;
  private final Iterator<Element> elements;
  private int nameCharacters;

  /** Reads markup in which one tag or script has {@code most} characters at most. */
  MarkupLinks(InputStream markup, long most, UrlFinder finder, boolean isNested)
      throws IOException {
    this.finder = finder;
    this.text = new MarkupReader(markup, most);
    this.isNested = isNested;
    Parser parser =
        Parser.xmlParser()
            .settings(ParseSettings.htmlDefault)
            .setMaxDepth(1)
            .tagSet(new TagSet().onNewTag(this::define));
    try {
      StreamParser stream = new StreamParser(parser).parse(text, "");
      this.document = stream.document();
      this.elements = stream.iterator();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Finds the URLs in a piece of markup that lies in some other text. */
  static void inPiece(Slice piece, UrlFinder finder) throws IOException {
    MarkupLinks links =
        new MarkupLinks(
            new ByteArrayInputStream(piece.array, piece.from, piece.length()),
            Long.MAX_VALUE,
            finder,
            true);
    while (links.advance()) {
      Workers.checkInterrupt();
    }
  }

  /** Reads on, or returns false at the end. */
  boolean advance() throws IOException {
    boolean more = true;
    try {
      for (int count = 0; more && count < ELEMENTS_AT_ONCE && !text.hasReadMuch(); count++) {
        more = elements.hasNext() && elements.next() != null;
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    text.noteElement();
    // The last node may still grow.
    while (document.childNodeSize() > (more ? 1 : 0)) {
      Node node = document.childNode(0);
      read(node);
      node.remove();
    }
    return more;
  }

  private void define(Tag tag) {
    if ((nameCharacters += tag.name().length()) > MOST_NAME_CHARACTERS) {
      throw new UncheckedIOException(
          new IOException("it has too many different names of elements"));
    } else if (tag.normalName().equals("script") || tag.normalName().equals("style")) {
      tag.set(Tag.Data);
    }
  }

  private void read(Node node) throws IOException {
    if (node instanceof Element || node instanceof XmlDeclaration) {
      for (Attribute attribute : node.attributes()) {
        readAttribute(attribute.getKey(), attribute.getValue());
      }
      for (Node child : node.childNodes()) {
        read(child);
      }
    } else if (node instanceof DataNode script) {
      finder.inCode(ByteText.bytesOf(script.getWholeData().replace("\\/", "/")));
    } else if (node instanceof Comment comment) {
      readText(comment.getData(), null);
    } else if (node instanceof TextNode words) {
      readText(words.getWholeText(), document.equals(words.parent()) ? null : words.parent());
    }
  }

  private void readAttribute(String name, String value) {
    if (!mayHoldUrl(value)
        || name.equals("xmlns")
        || name.startsWith("xmlns:")
        || name.startsWith("#")
        || value.startsWith("data:")) {
      return;
    } else if (name.endsWith(":schemalocation")) {
      // It has pairs of a namespace's name and a link.
      PAIR.matcher(value).results().forEach(pair -> finder.inLink(ByteText.bytesOf(pair.group(1))));
    } else if (isLink(name)) {
      finder.inLink(ByteText.bytesOf(value));
    } else if (WORDY.contains(name)) {
      finder.inLines(ByteText.bytesOf(value), UrlFinder.IN_ELEMENT);
    } else {
      finder.inString(ByteText.bytesOf(value));
    }
  }

  /** Reads the text that an element starts with, or with null one that follows some other tag. */
  private void readText(String words, @Nullable Element element) throws IOException {
    Slice bytes = mayHoldUrl(words) ? ByteText.bytesOf(words) : null;
    if (bytes == null || (element != null && element.attr("href").strip().equals(words.strip()))) {
      return;
    } else if (element != null && element.normalName().matches("script|style")) {
      finder.inCode(ByteText.bytesOf(words.replace("\\/", "/")));
    } else if (!isNested && TAG.matcher(words).find()) {
      // A feed has HTML in its texts, and a comment may hide some.
      inPiece(bytes, finder);
    } else if (element != null && isLink(element.normalName())) {
      finder.inString(bytes);
    } else {
      // The lines of a paragraph mean nothing, so a URL alone on one may still end a sentence.
      boolean isBounded =
          element != null && (element.nameIs("pre") || words.strip().indexOf('\n') < 0);
      finder.inLines(bytes, isBounded ? UrlFinder.IN_ELEMENT : UrlFinder.IN_PROSE);
    }
  }

  /** A quick test, which spares most texts their way back to bytes. */
  private static boolean mayHoldUrl(String text) {
    return text.contains(":/")
        || text.contains(":\\/")
        || text.contains("ww.")
        || text.contains("WW.");
  }

  private static boolean isLink(String name) {
    return LINKS.contains(name.substring(name.indexOf(':') + 1));
  }
}
