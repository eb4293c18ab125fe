package org.urlonce;

import java.util.List;

/**
 * The settings of one run, checked once. Make one with {@link #builder}.
 *
 * @param inputs what to read, in order
 * @param parsing how records and keys are found
 * @param selection which records are written
 * @param writing what is written, and where
 * @param resources what the run may use
 * @param listener who hears how it is going
 */
public record Job(
    List<Input> inputs,
    Parsing parsing,
    Selection selection,
    Writing writing,
    Resources resources,
    Listener listener) {

  public Job {
    inputs = List.copyOf(inputs);
    if (inputs.isEmpty()) {
      throw new UsageException("a job needs an input");
    }
    Method method = resources.method();
    boolean firstInOrder =
        selection.keep() == Keep.FIRST
            && selection.only() == Only.ALL
            && !selection.looksElsewhere()
            && !writing.sorted()
            && !writing.count();
    if ((method == Method.SIEVE || method == Method.BITMAP) && !firstInOrder) {
      throw new UsageException(
          "--method "
              + method
              + " writes first occurrences in input order and no more; for"
              + " --sort, --count, --keep last, --only, --exclude, --intersect or --seen, leave it out");
    }
    if (selection.history() != null && !selection.history().rules().equals(parsing.rules())) {
      throw new UsageException(
          "the store's key rules are '"
              + selection.history().rules()
              + "', and a job must use those");
    }
    if (resources.fanIn() != null && method != Method.SORT && !writing.sorted()) {
      throw new UsageException("--fan-in needs --method sort or --sort");
    }
  }

  /** Starts from the defaults: first occurrences in input order, in 1 GiB, on all cores. */
  public static JobBuilder builder() {
    return new JobBuilder();
  }
}
