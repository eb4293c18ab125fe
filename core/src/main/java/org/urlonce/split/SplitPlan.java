package org.urlonce.split;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.urlonce.FileStore;
import org.urlonce.Output;
import org.urlonce.UrlOnceException;
import org.urlonce.format.Layout;
import org.urlonce.key.KeyPlan;
import org.urlonce.run.output.WriterFactory;
import org.urlonce.settings.JobSettings;
import org.urlonce.write.PartsRouter;

/**
 * What every task is told.
 *
 * @param job the settings
 * @param files how to reach the files
 * @param keys how keys are made
 * @param splits all of them, by index
 * @param layout the layout of an output with the records of all inputs
 * @param plainLines whether the inputs are files of plain lines
 * @param partitions how many tasks compare keys
 * @param seed of the hash that sends a key to one of the partitions
 */
public record SplitPlan(
    JobSettings job,
    FileStore files,
    KeyPlan keys,
    List<Split> splits,
    Layout layout,
    boolean plainLines,
    int partitions,
    long seed)
    implements Serializable {
  public List<Split> inputs() {
    return splits.stream().filter(Split::isInput).toList();
  }

  /** How many shards the output has, or 0. */
  public int shards() {
    return job.writing().output() instanceof Output.ShardsOutput shards ? shards.count() : 0;
  }

  /** Renumbers the parts of all tasks as one series, since each task numbers its own from 0. */
  public List<String> finalNames(List<String> names) throws UrlOnceException {
    List<String> renamed = new ArrayList<>();
    for (String name : names) {
      renamed.add(
          job.writing().output() instanceof Output.PartsOutput
              ? PartsRouter.stem(renamed.size()) + name.substring(name.indexOf('.'))
              : name);
    }
    return renamed;
  }

  WriterFactory writers() {
    return new WriterFactory(job, keys, plainLines, this::layout);
  }

  /** Whether the records are copied, and not written as text. */
  boolean copiesRows() {
    return layout.rendering().isCopiedFor(job.writing());
  }
}
