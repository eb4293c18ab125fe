package org.urlonce.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.format.Layout;
import org.urlonce.key.KeyPlan;
import org.urlonce.read.Catalog;
import org.urlonce.read.DirectoryFilter;
import org.urlonce.read.Source;
import org.urlonce.run.HostLists;
import org.urlonce.run.OutputNames;
import org.urlonce.run.Sources;

/** Finds a job's files, checks their heads, and cuts them into splits. */
final class Listing {
  private final Configuration hadoop;
  private final Job job;
  private final Catalog catalog;
  private final List<HadoopSource> files;

  Listing(Configuration hadoop, Job job) throws IOException {
    this.hadoop = hadoop;
    this.job = job;
    List<Source> sources = Sources.of(job, this::find).all();
    this.files = sources.stream().map(HadoopSource.class::cast).toList();
    this.catalog = new Catalog(job, sources, Task.LIMITS, job.meansUrls());
    catalog.recognizeFiles();
  }

  KeyPlan keys() throws IOException {
    return HostLists.plan(job, this::find, Task.LIMITS);
  }

  boolean inputsArePlain() {
    return catalog.agreement().inputsArePlain();
  }

  /** That of the input whose header stands above the output. */
  Layout layout() {
    return catalog.agreement().inputLayout();
  }

  List<Split> splits(long splitBytes) throws IOException {
    boolean perInput = job.writing().output() instanceof Output.DirectoryOutput;
    int common =
        perInput
            ? OutputNames.commonLength(files.stream().filter(Source::isMain).map(this::pathOf))
            : 0;
    List<Split> splits = new ArrayList<>();
    for (HadoopSource file :
        files.stream().sorted(Comparator.comparing(each -> !each.isMain())).toList()) {
      boolean ownOutput = perInput && file.isMain();
      long step =
          !ownOutput && file.size() > splitBytes && file.canSplit() ? splitBytes : file.size();
      Split.File known = file.file();
      long start = 0;
      do {
        long end = Math.min(file.size(), start + step);
        splits.add(
            new Split(
                splits.size(), known, start, end, ownOutput ? pathOf(file).substring(common) : ""));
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

  private String pathOf(HadoopSource file) {
    return file.file().uri().getPath() + OutputNames.suffix(job, file);
  }

  private List<HadoopSource> find(Input input, DirectoryFilter filter, long marks)
      throws IOException {
    String name = ((Input.StreamInput) input).name();
    Map<String, FileStatus> found =
        new TreeMap<>(Comparator.comparing(each -> each.getBytes(UTF_8), Arrays::compareUnsigned));
    try {
      Path path = new Path(name);
      collect(name, path.getFileSystem(hadoop).getFileStatus(path), filter, found);
    } catch (FileNotFoundException e) {
      throw UrlOnceException.about(name, new NoSuchFileException(name));
    } catch (IOException e) {
      throw UrlOnceException.about(name, e);
    }
    return found.entrySet().stream()
        .map(file -> new HadoopSource(hadoop, file.getValue(), file.getKey(), marks))
        .toList();
  }

  private void collect(
      String name, FileStatus status, DirectoryFilter filter, Map<String, FileStatus> found)
      throws IOException {
    if (!status.isDirectory()) {
      found.put(name, status);
      return;
    }
    for (FileStatus child : status.getPath().getFileSystem(hadoop).listStatus(status.getPath())) {
      String own = child.getPath().getName();
      if (child.isDirectory() ? filter.enters(own) : filter.takes(name, own)) {
        collect(name.replaceFirst("/*$", "/") + own, child, filter, found);
      }
    }
  }
}
