package org.urlonce.run.resume;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Input;
import org.urlonce.UsageException;
import org.urlonce.bytes.Checksum;
import org.urlonce.disk.RandomFile;
import org.urlonce.read.source.DirectoryFilter;
import org.urlonce.read.source.FileSource;
import org.urlonce.read.source.Finder;
import org.urlonce.read.source.Source;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Selection;

/**
 * Digests of all that decides a job's records: the version, the options, and each file that it
 * finds. They are kept apart, so that a refusal can name what has changed.
 */
public final class Fingerprint implements Finder {
  private static final String VERSION = "version";
  private static final String OPTIONS = "options";

  /** The names of the inputs and lists, and the order of their files. */
  private static final String ORDER = "order";

  private static final String FILE = "file.";

  private final Finder finder;
  private final Map<String, String> parts;
  private final boolean findsLists;

  /** Starts with a job's options. Each file that is then found through {@link #find} is added. */
  public Fingerprint(JobSettings job, Finder finder) {
    this(finder, new TreeMap<>(), false);
    add(VERSION, Fingerprint.class.getPackage().getImplementationVersion());
    Selection selection = job.selection();
    add(OPTIONS, job.decisive().toArray());
    History history = selection.history();
    if (history != null) {
      add(
          OPTIONS,
          selection.store().batch().orElseThrow().name(),
          history.remembers(),
          selection.store().directory().map(Fingerprint::absolute));
    }
  }

  private Fingerprint(Finder finder, Map<String, String> parts, boolean findsLists) {
    this.finder = finder;
    this.parts = parts;
    this.findsLists = findsLists;
  }

  /** Says what differs between the parts of an earlier job and of this one, if anything does. */
  static Optional<String> difference(Map<String, String> then, Map<String, String> now) {
    Predicate<String> differs = name -> !Objects.equals(then.get(name), now.get(name));
    if (differs.test(VERSION)) {
      return Optional.of("another version of urlonce made it");
    } else if (differs.test(OPTIONS)) {
      return Optional.of("it was made with other options");
    }
    return Stream.concat(now.keySet().stream(), then.keySet().stream().sorted())
        .filter(name -> name.startsWith(FILE) && differs.test(name))
        .map(
            name ->
                name.substring(FILE.length())
                    + (!then.containsKey(name)
                        ? " was not read when it was made"
                        : now.containsKey(name)
                            ? " has changed since it was made"
                            : " was read when it was made, and is not now"))
        .findFirst()
        .or(
            () ->
                Optional.of("it was made from other inputs, or in another order")
                    .filter(text -> differs.test(ORDER)));
  }

  /** The same fingerprint, as a finder of block lists. */
  public Finder ofLists() {
    return new Fingerprint(finder, parts, true);
  }

  @Override
  public List<? extends Source> find(Input input, DirectoryFilter filter, long marks)
      throws IOException {
    // The name comes first. That of a member or a sheet is no file's, but is a part of the job.
    add(ORDER, input instanceof Input.FileInput named ? absolute(named.path()) : "");
    List<? extends Source> found = finder.find(input, filter, marks);
    add(ORDER, found.size());
    for (Source source : found) {
      if (!(source instanceof FileSource file)) {
        throw new UsageException(
            source.name() + " cannot be read again, so --resume does not work with it; name files");
      }
      add(ORDER, absolute(file.path()));
      add(
          FILE + absolute(file.path()),
          findsLists || marks != Source.MAIN ? contentOf(file) : stateOf(file));
    }
    return found;
  }

  @Override
  public boolean isFile(String name) {
    return finder.isFile(name);
  }

  @Override
  public List<String> namesIn(String folder) throws IOException {
    return finder.namesIn(folder);
  }

  /** The digests by their names, once all files have been found. */
  public Map<String, String> parts() {
    return parts;
  }

  private void add(String name, @Nullable Object... values) {
    MessageDigest digest = Checksum.sha256();
    digest.update(parts.getOrDefault(name, "").getBytes(UTF_8));
    for (Object value : values) {
      String text =
          value instanceof List<?> items
              ? items.size() + String.valueOf(value)
              : String.valueOf(value);
      digest.update((text.length() + ":" + text).getBytes(UTF_8));
    }
    parts.put(name, HexFormat.of().formatHex(digest.digest(), 0, 16));
  }

  /** A job often fetches its lists anew before each try, so only their bytes count. */
  private static String contentOf(FileSource list) throws IOException {
    MessageDigest digest = Checksum.sha256();
    try (RandomFile file = list.openRandom();
        InputStream bytes = new DigestInputStream(file.stream(0, list.size()), digest)) {
      IOUtils.copy(bytes, OutputStream.nullOutputStream(), 1 << 16);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  /** A program can set a file's modification time back, but not its ctime. */
  private static String stateOf(FileSource input) throws IOException {
    boolean isUnix = input.path().getFileSystem().supportedFileAttributeViews().contains("unix");
    return input.size()
        + " "
        + new TreeMap<>(
            Files.readAttributes(input.path(), isUnix ? "unix:ctime,ino" : "lastModifiedTime"));
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
