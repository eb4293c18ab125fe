package org.urlonce.settings;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.Order;
import org.urlonce.Output;
import org.urlonce.UsageException;

/**
 * What a {@link JobSettings} writes, and where.
 *
 * @param output where the records that survive go
 * @param order the order in which they go
 * @param reverse whether a sorted output goes backwards
 * @param count whether each record is preceded by the number of its key's occurrences
 * @param printKey whether the key is written in place of the record
 * @param addKey whether the key is written beside the record
 * @param resume whether the job goes on from the files that an earlier run of it has finished
 * @param duplicates a file for the records dropped as duplicates, or null
 * @param removed a file that reports each record that is not written, or null
 * @param stats a file for the {@link org.urlonce.Totals} as JSON, or null
 */
public record Writing(
    Output output,
    Order order,
    boolean reverse,
    boolean count,
    boolean printKey,
    boolean addKey,
    boolean resume,
    @Nullable Path duplicates,
    @Nullable Path removed,
    @Nullable Path stats)
    implements Serializable {

  public Writing {
    boolean sorted = !order.equals(Order.INPUT);
    if (reverse && !sorted) {
      throw new UsageException("--reverse turns a sorted output around, so it needs --sort");
    }
    if (resume && (output instanceof Output.FileOutput || output instanceof Output.StreamOutput)) {
      throw new UsageException(
          "--resume keeps the files that are finished, so it needs --output-dir");
    }
    if (sorted && output instanceof Output.DirectoryOutput) {
      throw new UsageException(
          "--sort mixes the inputs, so --output-dir needs --part-size or --shards");
    }
  }

  /**
   * Whether there is one file or stream, and no setting for how records are written, as a report
   * needs.
   */
  public boolean suitsReport() {
    return !printKey
        && !addKey
        && stats == null
        && (output instanceof Output.FileOutput || output instanceof Output.StreamOutput);
  }

  /** Whether the output is in another order than the input. */
  public boolean sorted() {
    return !order.equals(Order.INPUT);
  }

  /** What decides a job's records here, as values whose texts differ if the settings do. */
  List<Object> decisive() {
    String cut =
        output instanceof Output.PartsOutput parts
            ? "parts " + parts.size().bytes()
            : output instanceof Output.ShardsOutput shards ? "shards " + shards.count() : "";
    return List.of(order, reverse, count, printKey, addKey, output.compression(), cut);
  }
}
