package org.urlonce.read.source;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.Text;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Extractor;
import org.urlonce.format.Head;
import org.urlonce.format.Layout;

/** One file or pipe of a run. */
public abstract class Source {
  /**
   * The marks of an input, whose records may be written. The caller chooses the marks of a list.
   */
  public static final long MAIN = 0;

  private final long marks;
  private Text.Encoding encoding = Text.Encoding.PLAIN;
  private @Nullable Head head;
  private long extractedBytes = -1;
  private int depth;
  private boolean keepsText;

  protected Source(long marks) {
    this.marks = marks;
  }

  /** What messages call it. */
  public abstract String name();

  /** Its size in bytes, or -1 if it is a pipe. */
  public abstract long size();

  /** Opens its bytes. */
  public abstract InputStream open() throws IOException;

  /** Opens its bytes to be read at any offset. This is never called for a pipe. */
  public RandomFile openRandom() throws IOException {
    throw new UnsupportedOperationException("a pipe is read in order");
  }

  /** Finds the text in the source's raw bytes. */
  public Text decode(InputStream raw, long windowLimit, int threads) throws IOException {
    return Text.open(raw, windowLimit, threads);
  }

  /** Fails if it is no longer what it was when the run began. */
  public void checkUnchanged() throws IOException {}

  /** The file, if any part of the text can be read without the text before it. */
  public @Nullable FileSource seekable() {
    return null;
  }

  /** The last part of its name. */
  public final String fileName() {
    return name().substring(lastSlash() + 1);
  }

  /** The folder part of its name, which is empty for a file in the current directory. */
  public final String folder() {
    return name().substring(0, Math.max(0, lastSlash()));
  }

  /**
   * How many folders lie between it and the directory that the job named, or -1 if the job named
   * the file.
   */
  public final int depth() {
    return depth;
  }

  /** Sets {@link #depth} from the name or pattern by which the job found this source. */
  public final void foundBy(String named) {
    String own = name().replace(File.separatorChar, '/');
    int differs =
        Arrays.mismatch(
            own.toCharArray(), (named.replace(File.separatorChar, '/') + "/").toCharArray());
    depth =
        differs == own.length()
            ? -1
            : (int) own.chars().skip(differs).filter(c -> c == '/').count();
  }

  private int lastSlash() {
    return name().replace(File.separatorChar, '/').lastIndexOf('/');
  }

  /** Whether it can be read only once, and may pause. */
  public final boolean isPipe() {
    return size() < 0;
  }

  /** What its keys say about equal keys in the inputs, such as that they are excluded. */
  public final long marks() {
    return marks;
  }

  public final boolean isMain() {
    return marks == MAIN;
  }

  /**
   * Whether the {@link org.urlonce.read.catalog.Catalog} has seen it: a file before the work, and a
   * pipe when its turn comes.
   */
  public final boolean isRecognized() {
    return head != null;
  }

  public final void recognize(Text.Encoding encoding, Head head) {
    this.encoding = encoding;
    this.head = head;
  }

  public final Text.Encoding encoding() {
    return encoding;
  }

  public final boolean isCompressed() {
    return encoding.compression() != Compression.NONE;
  }

  /** Whether its lines are made from a file of another kind. */
  public final boolean isExtracted() {
    return head != null && head.extractor() != null;
  }

  /** About how many bytes its extractor makes, or -1 if that is not known. */
  public final long extractedBytes() {
    return extractedBytes;
  }

  public final void expectText(long bytes) {
    extractedBytes = bytes;
  }

  /** See {@link Head#isConverted}. */
  public final boolean isConverted() {
    return head != null && head.isConverted();
  }

  /** The archive that it is a member of, or else itself. */
  public Source container() {
    return this;
  }

  /** The rest of its name after that of its container. */
  public final String pathInContainer() {
    return name().substring(container().name().length());
  }

  public final boolean isMember() {
    return !container().equals(this);
  }

  /** Whether reading it takes a decoder, with a thread and memory of its own. */
  public final boolean isDecoded() {
    return !encoding.verbatim() || isExtracted() || isMember();
  }

  /**
   * Whether its chunks are stored for a later read, because reading the source again would be
   * impossible or costly.
   */
  public final boolean isStored() {
    Extractor extractor = head == null ? null : head.extractor();
    return isPipe()
        || keepsText
        || (extractor != null && extractor.isCostly() && container().isReadAgainHere());
  }

  /** Whether a later read is on this machine, and so could use what is stored. */
  protected boolean isReadAgainHere() {
    return true;
  }

  /** Has its text stored when it is first read, so that it is unpacked only once. */
  public final void keepText() {
    keepsText = true;
  }

  public final Head head() {
    return requireNonNull(head);
  }

  public final Layout layout() {
    return head().layout();
  }

  public final UrlOnceException changed() {
    return changed(name());
  }

  public static UrlOnceException changed(String name) {
    return new UrlOnceException(name + ": it changed while it was being read");
  }
}
