package org.urlonce;

import java.util.Locale;

/** How a file is compressed. Inputs are recognised by content, outputs by their names. */
public enum Compression {
  NONE(""),
  GZIP(".gz"),
  ZSTD(".zst"),
  XZ(".xz"),
  BZIP2(".bz2");

  private final String extension;

  Compression(String extension) {
    this.extension = extension;
  }

  /**
   * The compression that an extension such as {@code .zst} or {@code .zstd} stands for, in any
   * letter case.
   */
  public static Compression ofFile(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    for (Compression compression : values()) {
      if (compression != NONE
          && (lower.endsWith(compression.extension) || lower.endsWith("." + compression))) {
        return compression;
      }
    }
    return NONE;
  }

  /** The extension with its dot, or nothing for {@link #NONE}. */
  public String extension() {
    return extension;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
