package org.urlonce.run;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.urlonce.Input;
import org.urlonce.group.Tally;
import org.urlonce.read.Archives;
import org.urlonce.read.DirectoryFilter;
import org.urlonce.read.Finder;
import org.urlonce.read.Source;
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
      all.addAll(find(job, exclude.get(i), finder, whole, Tally.excludedBy(i, intersect.size())));
    }
    for (int i = 0; i < intersect.size(); i++) {
      all.addAll(find(job, intersect.get(i), finder, whole, Tally.inList(i)));
    }
    TableFormats.check(all, finder);
    all.addAll(inputs);
    return new Sources(all);
  }

  public List<Source> inputs() {
    return all.stream().filter(Source::isMain).toList();
  }

  private static List<? extends Source> find(
      JobSettings job, Input input, Finder finder, DirectoryFilter filter, long marks)
      throws IOException {
    List<? extends Source> found = finder.find(input, filter, marks);
    String name =
        input instanceof Input.FileInput file
            ? file.path().toString()
            : input instanceof Input.NamedInput named ? named.name() : null;
    List<Source> opened = new ArrayList<>();
    for (Source file : found) {
      file.foundBy(requireNonNullElse(name, file.name()));
      for (Source source : Archives.open(file, filter, job.resources().memory())) {
        source.foundBy(requireNonNullElse(name, source.name()));
        opened.add(source);
      }
    }
    return opened;
  }
}
