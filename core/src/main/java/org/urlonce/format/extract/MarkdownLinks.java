package org.urlonce.format.extract;

import java.util.Set;
import org.apache.commons.io.function.Uncheck;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.urlonce.bytes.Slice;
import org.urlonce.bytes.Words;

/**
 * Finds the URLs in Markdown. The library would hold a whole document, so it gets one line at a
 * time. It is asked only for links: it would take the underscores of a bare URL for emphasis.
 */
final class MarkdownLinks {
  /** The library takes far more memory than its text. A longer line is read as any other text. */
  private static final int LONGEST_LINE = 16 << 10;

  private final UrlFinder finder;
  private final Slice line = new Slice();
  private final Slice gap = new Slice();

  /** How much of the line has been read. */
  private int done;

  /** A class of its own, so that the library is loaded only for Markdown. */
  private static final class Library {
    static final Parser PARSER =
        Parser.builder()
            .enabledBlockTypes(Set.of())
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();
  }

  MarkdownLinks(UrlFinder finder) {
    this.finder = finder;
  }

  /** Reads a line. One that has no markup is taken whole if it has one of these shapes. */
  void find(Slice text, Set<LineShape> whole) {
    boolean mayLink = Words.find(text.array, text.from, text.to, '[', '<') < text.to;
    if (!mayLink || text.length() > LONGEST_LINE || !UrlFinder.mayHoldUrl(text)) {
      finder.inLines(text, whole);
      return;
    }
    line.set(text);
    done = 0;
    readChildren(Library.PARSER.parse(ByteText.of(text)), "");
    if (done == 0) {
      finder.inLines(text, whole);
    } else {
      readUpTo(line.length(), "");
    }
  }

  /** Reads the links in a node. A text that only shows {@code target} again is left out. */
  private void readChildren(Node parent, String target) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      String link =
          node instanceof Link inline
              ? inline.getDestination()
              : node instanceof Image image
                  ? image.getDestination()
                  : node instanceof LinkReferenceDefinition named ? named.getDestination() : null;
      if (node.getSourceSpans().isEmpty() || (link == null && !(node instanceof HtmlInline))) {
        readChildren(node, target);
        continue;
      }
      readUpTo(startOf(node), target);
      if (link != null) {
        readLink(node, link);
      } else if (UrlFinder.mayHoldUrl(
          gap.set(line.array, line.from + done, line.from + endOf(node)))) {
        Uncheck.run(() -> MarkupLinks.inPiece(gap, finder));
      }
      done = endOf(node);
    }
  }

  private void readLink(Node link, String target) {
    Node first = link.getFirstChild();
    if (first != null
        && !first.getSourceSpans().isEmpty()
        && !link.getLastChild().getSourceSpans().isEmpty()) {
      done = startOf(first);
      readChildren(link, target);
      readUpTo(endOf(link.getLastChild()), target);
    }
    finder.inLink(ByteText.bytesOf(target));
  }

  private void readUpTo(int end, String target) {
    gap.set(line.array, line.from + done, line.from + Math.max(done, end));
    if (!gap.sameBytes(ByteText.bytesOf(target))) {
      finder.inText(gap);
    }
    done = Math.max(done, end);
  }

  private static int startOf(Node node) {
    return node.getSourceSpans().get(0).getInputIndex();
  }

  private static int endOf(Node node) {
    SourceSpan span = node.getSourceSpans().get(node.getSourceSpans().size() - 1);
    return span.getInputIndex() + span.getLength();
  }
}
