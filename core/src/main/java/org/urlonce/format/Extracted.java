package org.urlonce.format;

import org.jspecify.annotations.Nullable;
import org.urlonce.Format;
import org.urlonce.key.KeySteps;

/**
 * The layout of a file whose URLs are taken out as a plain list.
 *
 * @param extractor what makes the list
 * @param list how the list is read
 */
public record Extracted(Extractor extractor, Layout list) implements Layout {
  @Override
  public Format format() {
    return list.format();
  }

  @Override
  public Splitter newSplitter() {
    return list.newSplitter();
  }

  @Override
  public @Nullable KeyFinder newKeyFinder(KeySteps steps) {
    return list.newKeyFinder(steps);
  }

  @Override
  public String lineName() {
    return "URL";
  }
}
