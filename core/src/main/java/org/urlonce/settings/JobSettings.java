package org.urlonce.settings;

import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.urlonce.History;
import org.urlonce.Ignore;
import org.urlonce.Input;
import org.urlonce.Keep;
import org.urlonce.Listener;
import org.urlonce.Method;
import org.urlonce.Only;
import org.urlonce.Order;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;

/**
 * The settings of one run, checked once.
 *
 * @param inputs what to read, in order
 * @param parsing how records and keys are found
 * @param sites which keys are looked at, and what they are narrowed to
 * @param selection which records are written
 * @param writing what is written, and where
 * @param resources what the run may use
 * @param listener is told of the run's progress
 */
public record JobSettings(
    List<Input> inputs,
    Parsing parsing,
    Sites sites,
    Selection selection,
    Writing writing,
    Resources resources,
    Listener listener)
    implements Serializable {

  public JobSettings {
    inputs = List.copyOf(inputs);
    if (inputs.isEmpty()) {
      throw new UsageException("a job needs an input");
    }

    if (!selection.hasLists() && (parsing.listFormat() != null || !parsing.listKeys().isEmpty())) {
      throw new UsageException("--list-key and --list-format need --exclude or --intersect");
    }
    if (parsing.rules().ignored().contains(Ignore.HOST)
        && (sites.by() != null
            || writing.order().equals(Order.HOST)
            || writing.output() instanceof Output.ShardsOutput)) {
      throw new UsageException(
          "--ignore host leaves a key no host, which --by, --shards and --sort-by host need");
    }
    if (writing.resume() && resources.method() == Method.BITMAP) {
      throw new UsageException(
          "--resume does not work with --method bitmap, since it needs an exact result");
    } else if (writing.resume()
        && selection.history() != null
        && selection.store().batch().isEmpty()) {
      throw new UsageException(
          "--resume with --seen needs --batch, so that the store knows this job's URLs");
    }
    if (selection.history() != null && sites.by() != null) {
      throw new UsageException(
          "--by does not work with --seen, since a store holds URLs and not sites");
    } else if (selection.history() != null) {
      check(selection.history(), parsing.rules(), resources);
    }
  }

  /** Whether keys are taken apart as URLs, so that a whole row is of no use as a key. */
  public boolean meansUrls() {
    return parsing.rules().normalize() || needsHosts();
  }

  /** Whether something depends on the keys' hosts. */
  public boolean needsHosts() {
    return sites.needsHosts() || writing.output() instanceof Output.ShardsOutput;
  }

  private static void check(History history, UrlRules rules, Resources resources) {
    if (!history.rules().equals(rules)) {
      throw new UsageException(
          StoreHooks.of(history).directory().map(store -> store + ": ").orElse("")
              + "the store's key rules are '"
              + history.rules()
              + "', not '"
              + rules
              + "'; name no rules to use its own");
    }
    // The rest is for the store's copies of a key, and for the run itself.
    long needed = history.memory().bytes() * 5 / 4;
    if (resources.wholeProcess()) {
      needed = Math.max(needed, 2 * Resources.LEAST_PROCESS_MEMORY.bytes());
    }
    if (resources.memory().bytes() < needed) {
      throw new UsageException("with a store, --memory must be at least " + new Size(needed));
    }
  }

  /** The job that only reads one input, with the same resources. */
  public JobSettings onlyReading(Input input) {
    return new JobSettings(
        List.of(input),
        new Parsing(
            List.of(),
            null,
            List.of(),
            Fields.NONE,
            null,
            List.of(),
            null,
            null,
            false,
            false,
            false,
            UrlRules.BYTES),
        Sites.NONE,
        new Selection(Keep.FIRST, 1, Only.ALL, List.of(), List.of(), null),
        new Writing(
            Output.stream("nowhere", OutputStream.nullOutputStream()),
            Order.INPUT,
            false,
            false,
            false,
            false,
            false,
            null,
            null,
            null),
        resources,
        Listener.SILENT);
  }

  /**
   * Whether the job checks that its lists can match. With {@code --by} they can, since all keys are
   * hosts. Lists that {@code --list-format} calls plain lines are meant to be compared as they are.
   */
  public boolean checksLists() {
    return selection.hasLists() && sites.by() == null && !parsing.listsArePlain();
  }

  /**
   * The values of all options that decide the job's records, apart from its files and its store.
   */
  public List<Object> decisive() {
    List<Object> reading =
        List.of(parsing, parsing.rules().tracking(), parsing.rules().wholeUrlsOnly());
    return Stream.of(reading, sites.decisive(), selection.decisive(), writing.decisive())
        .flatMap(List::stream)
        .toList();
  }
}
