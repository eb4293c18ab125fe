package org.urlonce.format.recognize;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells an XML or HTML document from a plain file whose lines start with tags, or with URLs in
 * angle brackets.
 */
final class Markup {
  private static final Pattern PROLOG =
      Pattern.compile("(?is)\\s*+(?:<!--.*?-->|(<\\?xml.*?\\?>|<!doctype[^>]*+>?))");
  private static final Pattern TAG =
      Pattern.compile("\\s*+<(?:[A-Za-z][\\w.-]*+:)?([A-Za-z][\\w-]*+)(?:\\s[^<>]*+(?:>|\\z)|/?>)");

  private static final Pattern COMMENTS = Pattern.compile("(?s)(?:\\s*+<!--.*?-->){0,20}+");

  private Markup() {}

  /** Whether a text starts with a tag, a comment or a declaration, as any piece of markup may. */
  static boolean startsWithTag(String text) {
    return TAG.matcher(text).lookingAt() || PROLOG.matcher(text).lookingAt();
  }

  /** The content of a text that starts with an angle bracket. */
  static Content content(String text) {
    int start = 0;
    boolean declared = false;
    for (Matcher prolog = PROLOG.matcher(text);
        prolog.region(start, text.length()).lookingAt();
        start = prolog.end()) {
      declared |= prolog.group(1) != null;
    }
    Matcher root = TAG.matcher(text).region(start, text.length());
    if (!root.lookingAt()) {
      return declared ? Content.XML : Content.TEXT;
    }
    return switch (root.group(1).toLowerCase(Locale.ROOT)) {
      case "html", "head", "body" -> Content.HTML;
      case "urlset", "sitemapindex" -> Content.SITEMAP;
      default -> {
        if (text.substring(0, start).toLowerCase(Locale.ROOT).contains("<!doctype html")) {
          yield Content.HTML;
        }
        yield declared || root.group().contains("xmlns") || wrapsAll(text, root)
            ? Content.XML
            : Content.TEXT;
      }
    };
  }

  /** Whether the first element holds other elements, and is not closed before the text's end. */
  private static boolean wrapsAll(String text, Matcher root) {
    int closing = text.indexOf("</" + root.group(1) + ">");
    boolean closedEarly = closing >= 0 && text.indexOf('<', closing + 1) >= 0;
    Matcher comments = COMMENTS.matcher(text).region(root.end(), text.length());
    int next = comments.lookingAt() ? comments.end() : root.end();
    return !closedEarly
        && text.contains("</")
        && TAG.matcher(text).region(next, text.length()).lookingAt();
  }
}
