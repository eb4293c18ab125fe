package org.urlonce.run;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.urlonce.Input;
import org.urlonce.group.Tally;
import org.urlonce.read.DirectoryFilter;
import org.urlonce.read.Source;
import org.urlonce.settings.JobSettings;

/**
 * The files and pipes of a job.
 *
 * @param all the lists and then the inputs, as they are read
 */
public record Sources(List<Source> all) {
  /** Turns an input into its sources. */
  public interface Finder {
    List<? extends Source> find(Input input, DirectoryFilter filter, long marks) throws IOException;
  }

  /** Patterns pick among the inputs only: a list that lost files to them would let URLs through. */
  public static Sources of(JobSettings job, Finder finder) throws IOException {
    DirectoryFilter picked = new DirectoryFilter(job.parsing().globs());
    List<Source> inputs = new ArrayList<>();
    for (Input input : job.inputs()) {
      inputs.addAll(finder.find(input, picked, Source.MAIN));
    }
    picked.checkUsed();

    DirectoryFilter whole = new DirectoryFilter(List.of());
    List<Source> all = new ArrayList<>();
    for (Input list : job.selection().exclude()) {
      all.addAll(finder.find(list, whole, Tally.EXCLUDED));
    }
    for (int i = 0; i < job.selection().intersect().size(); i++) {
      all.addAll(finder.find(job.selection().intersect().get(i), whole, Tally.inList(i)));
    }
    all.addAll(inputs);
    return new Sources(all);
  }

  public List<Source> inputs() {
    return all.stream().filter(Source::isMain).toList();
  }
}
