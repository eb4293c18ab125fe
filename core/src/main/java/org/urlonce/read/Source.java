package org.urlonce.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Format;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.Text;
import org.urlonce.format.Layout;

/** One file or pipe of a run. */
public abstract class Source {
  /** The marks of an input whose records may be written. Those of a list are the caller's own. */
  public static final long MAIN = 0;

  private final Format format;
  private final long marks;
  private @Nullable Layout layout;

  protected Source(Format format, long marks) {
    this.format = format;
    this.marks = marks;
  }

  /** What messages call it. */
  public abstract String name();

  /** Its size in bytes, or -1 if that is not known. */
  public abstract long size();

  /** Whether it can be read only once, and may pause. */
  public abstract boolean isPipe();

  /** How it is packed, or null if that is not known yet. */
  public abstract @Nullable Compression compression();

  /** Opens its bytes. */
  protected abstract InputStream open() throws IOException;

  /** Finds the text in those bytes. */
  protected Text decode(InputStream raw, long windowLimit) throws IOException {
    return Text.open(raw, windowLimit);
  }

  /** Fails if it is no longer what it was when the run began. */
  public void checkUnchanged() throws IOException {}

  public final Format format() {
    return format;
  }

  /** What its keys say about equal keys in the inputs, such as that they are excluded. */
  public final long marks() {
    return marks;
  }

  public final boolean isMain() {
    return marks == MAIN;
  }

  /** Known once its first chunk has been cut. */
  public final Layout layout() {
    return requireNonNull(layout);
  }

  public final boolean hasLayout() {
    return layout != null;
  }

  /**
   * A source that is given its layout before it is read has no head, as the middle of a file has
   * none.
   */
  public final void setLayout(Layout layout) {
    this.layout = layout;
  }

  public final UrlOnceException changed() {
    return changed(name());
  }

  public static UrlOnceException changed(String name) {
    return new UrlOnceException(name + ": it changed while it was being read");
  }
}
