package org.urlonce.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Input;
import org.urlonce.Output;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.read.DirectoryFilter;
import org.urlonce.read.FileSource;
import org.urlonce.read.Finder;
import org.urlonce.read.Source;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Selection;
import org.urlonce.settings.Writing;

/**
 * A digest of all that decides a job's records: the version, the options, and each file that it
 * finds.
 */
final class Fingerprint implements Finder {
  private final Finder finder;
  private final MessageDigest digest;

  /**
   * Starts with a job's options. Each file that is then found through {@link #find} is added to the
   * digest.
   */
  Fingerprint(JobSettings job, Finder finder) {
    this.finder = finder;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has it", e);
    }
    Selection selection = job.selection();
    Writing writing = job.writing();
    UrlRules rules = job.parsing().rules();
    add(
        Fingerprint.class.getPackage().getImplementationVersion(),
        job.parsing(),
        rules.tracking(),
        rules.wholeUrlsOnly());
    add(
        job.sites().match(),
        job.sites().skip(),
        job.sites().by(),
        job.sites().excludeHosts().size(),
        job.sites().onlyHosts().size());
    add(
        selection.keep(),
        selection.limit(),
        selection.only(),
        selection.exclude().size(),
        selection.intersect().size());
    add(
        writing.order(),
        writing.reverse(),
        writing.count(),
        writing.printKey(),
        writing.addKey(),
        writing.output().compression());
    if (writing.output() instanceof Output.PartsOutput parts) {
      add("parts", parts.size().bytes());
    } else if (writing.output() instanceof Output.ShardsOutput shards) {
      add("shards", shards.count());
    }
    History history = selection.history();
    if (history != null) {
      add(
          history.batch().orElseThrow().name(),
          history.remembers(),
          history.directory().map(Fingerprint::absolute));
    }
  }

  @Override
  public List<? extends Source> find(Input input, DirectoryFilter filter, long marks)
      throws IOException {
    // The name comes first. That of a member or a sheet is no file's, but is a part of the job.
    add(input instanceof Input.FileInput named ? absolute(named.path()) : "");
    List<? extends Source> found = finder.find(input, filter, marks);
    add(found.size());
    for (Source source : found) {
      if (!(source instanceof FileSource file)) {
        throw new UsageException(
            source.name() + " cannot be read again, so --resume does not work with it; name files");
      }
      // Use ctime where there is one: a program can set a file's modification time back, but not
      // its ctime.
      boolean isUnix = file.path().getFileSystem().supportedFileAttributeViews().contains("unix");
      add(
          absolute(file.path()),
          file.size(),
          new TreeMap<>(
              Files.readAttributes(file.path(), isUnix ? "unix:ctime,ino" : "lastModifiedTime")));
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

  /** The digest in hexadecimal. Call this once, when all files have been found. */
  String text() {
    return HexFormat.of().formatHex(digest.digest());
  }

  private void add(@Nullable Object... parts) {
    for (Object part : parts) {
      String text =
          part instanceof List<?> items
              ? items.size() + String.valueOf(part)
              : String.valueOf(part);
      digest.update((text.length() + ":" + text).getBytes(UTF_8));
    }
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
