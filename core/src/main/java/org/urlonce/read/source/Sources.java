package org.urlonce.read.source;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Input;
import org.urlonce.UrlOnceException;
import org.urlonce.read.Marks;
import org.urlonce.settings.JobSettings;

/**
 * The files and pipes of a job.
 *
 * @param all the lists and then the inputs, as they are read
 */
public record Sources(List<Source> all) {
  /**
   * Finds a job's sources. The {@code --glob} patterns apply only to the inputs: if they left out
   * files of a list, URLs would wrongly get through.
   */
  public static Sources of(JobSettings job, Finder finder) throws IOException {
    DirectoryFilter picked = new DirectoryFilter(job.parsing().globs());
    List<Source> inputs = new ArrayList<>();
    for (Input input : job.inputs()) {
      inputs.addAll(find(job, input, finder, picked, Source.MAIN));
    }
    picked.checkUsed();
    TableFormats.check(inputs, finder);

    DirectoryFilter whole = new DirectoryFilter(List.of());
    List<Input> exclude = job.selection().exclude();
    List<Input> intersect = job.selection().intersect();
    List<Source> all = new ArrayList<>();
    for (int i = 0; i < exclude.size(); i++) {
      all.addAll(find(job, exclude.get(i), finder, whole, Marks.excludedBy(i, intersect.size())));
    }
    for (int i = 0; i < intersect.size(); i++) {
      all.addAll(find(job, intersect.get(i), finder, whole, Marks.inList(i)));
    }
    TableFormats.check(all, finder);
    all.addAll(inputs);
    return new Sources(all);
  }

  public List<Source> inputs() {
    return all.stream().filter(Source::isMain).toList();
  }

  private static List<Source> find(
      JobSettings job, Input input, Finder finder, DirectoryFilter filter, long marks)
      throws IOException {
    String name =
        input instanceof Input.FileInput file
            ? file.path().toString()
            : input instanceof Input.NamedInput named ? named.name() : null;
    List<? extends Source> found;
    try {
      found = finder.find(input, filter, marks);
    } catch (UrlOnceException e) {
      String container = name == null ? null : containerOf(name, finder);
      if (name == null || container == null) {
        throw e;
      }
      Source file =
          finder
              .find(
                  input instanceof Input.FileInput
                      ? Input.file(Path.of(container))
                      : new Input.NamedInput(container),
                  filter,
                  marks)
              .get(0);
      file.foundBy(file.name());
      String path = name.substring(container.length() + 1).replace(File.separatorChar, '/');
      return foundBy(
          file.name() + "/" + path, Archives.inside(file, path, filter, job.resources().memory()));
    }
    List<Source> opened = new ArrayList<>();
    for (Source file : found) {
      file.foundBy(requireNonNullElse(name, file.name()));
      opened.addAll(foundBy(name, Archives.open(file, filter, job.resources().memory())));
    }
    return opened;
  }

  private static List<Source> foundBy(@Nullable String name, List<Source> sources) {
    sources.forEach(source -> source.foundBy(requireNonNullElse(name, source.name())));
    return sources;
  }

  /** The file that a name leads into, as export.zip/Pages.csv does, or null if there is none. */
  private static @Nullable String containerOf(String name, Finder finder) {
    String path = name.replace(File.separatorChar, '/');
    for (int end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      if (finder.isFile(name.substring(0, end))) {
        return name.substring(0, end);
      }
    }
    return null;
  }
}
