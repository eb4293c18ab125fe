package org.urlonce.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.urlonce.Compression;
import org.urlonce.Format;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.Text;
import org.urlonce.read.Catalog;
import org.urlonce.read.Source;
import org.urlonce.read.SourceFinder;
import org.urlonce.run.OutputNames;
import org.urlonce.run.Sources;

/** Finds a job's files, checks their heads, and cuts them into splits. */
final class Listing {
  private final Configuration hadoop;
  private final Job job;
  private final Sources sources;
  private final List<HadoopSource> files;
  private Split.@Nullable File firstTable;

  Listing(Configuration hadoop, Job job) throws IOException {
    this.hadoop = hadoop;
    this.job = job;
    this.sources = Sources.of(job, this::find);
    this.files = sources.all().stream().map(HadoopSource.class::cast).toList();
    Catalog heads = new Catalog(job, Task.LIMITS);
    for (HadoopSource file : files) {
      heads.read(file);
      if (firstTable == null && heads.table() != null) {
        firstTable = file.file();
      }
    }
  }

  Format format() {
    return sources.format();
  }

  /** The input whose header stands above the output. */
  Split.@Nullable File firstTable() {
    return firstTable;
  }

  List<Split> splits(long splitBytes) throws IOException {
    boolean perInput = job.writing().output() instanceof Output.DirectoryOutput;
    int common =
        perInput
            ? OutputNames.commonLength(files.stream().filter(Source::isMain).map(Listing::pathOf))
            : 0;
    List<Split> splits = new ArrayList<>();
    for (HadoopSource file :
        files.stream().sorted(Comparator.comparing(each -> !each.isMain())).toList()) {
      boolean ownOutput = perInput && file.isMain();
      long step =
          !ownOutput && file.size() > splitBytes && file.canSplit() ? splitBytes : file.size();
      long start = 0;
      do {
        long end = Math.min(file.size(), start + step);
        splits.add(
            new Split(
                splits.size(),
                file.file(),
                start,
                end,
                ownOutput ? pathOf(file).substring(common) : ""));
        start = end;
      } while (start < file.size());
    }
    if (splits.size() > Split.MOST) {
      throw new UrlOnceException(
          "there would be "
              + splits.size()
              + " tasks, and "
              + Split.MOST
              + " are the most; raise spark.files.maxPartitionBytes");
    }
    return splits;
  }

  private static String pathOf(HadoopSource file) {
    return file.file().uri().getPath();
  }

  private List<HadoopSource> find(Input input, Function<String, Format> formats, long marks)
      throws IOException {
    String name = ((Input.StreamInput) input).name();
    Map<String, FileStatus> found =
        new TreeMap<>(Comparator.comparing(each -> each.getBytes(UTF_8), Arrays::compareUnsigned));
    try {
      Path path = new Path(name);
      collect(name, path.getFileSystem(hadoop).getFileStatus(path), found);
    } catch (FileNotFoundException e) {
      throw UrlOnceException.about(name, new NoSuchFileException(name));
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
    List<HadoopSource> files = new ArrayList<>();
    for (Map.Entry<String, FileStatus> file : found.entrySet()) {
      Path path = file.getValue().getPath();
      try (InputStream head = path.getFileSystem(hadoop).open(path)) {
        Compression compression = Text.compressionOf(head);
        files.add(
            new HadoopSource(
                hadoop,
                new Split.File(
                    path.toUri(),
                    file.getKey(),
                    file.getValue().getLen(),
                    compression,
                    formats.apply(file.getKey()),
                    marks)));
      } catch (IOException e) {
        throw UrlOnceException.about(file.getKey(), e);
      }
    }
    return files;
  }

  private void collect(String name, FileStatus status, Map<String, FileStatus> found)
      throws IOException {
    if (!status.isDirectory()) {
      found.put(name, status);
      return;
    }
    for (FileStatus child : status.getPath().getFileSystem(hadoop).listStatus(status.getPath())) {
      if (!SourceFinder.isSkipped(child.getPath().getName())) {
        collect(name.replaceFirst("/*$", "/") + child.getPath().getName(), child, found);
      }
    }
  }
}
