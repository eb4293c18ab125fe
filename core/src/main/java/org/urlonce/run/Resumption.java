package org.urlonce.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.publish.ResumableTarget;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Writing;

/**
 * Finds out what a job with {@code --resume} has left to do. It needs no checkpoint: verdicts are
 * repeatable, so the job decides again, and the output drops what it has already.
 */
final class Resumption {
  private final ResumableTarget target;
  private final Path shown;
  private final String job;
  private final List<Path> reports;
  private final History.@Nullable Batch batch;
  private final @Nullable Receipt published;

  /** The state of the store when the output's records were picked. */
  private final String store;

  private final boolean owesCommit;

  Resumption(JobSettings settings, ResumableTarget target, String fingerprint) throws IOException {
    History history = settings.selection().history();
    Writing writing = settings.writing();
    this.target = target;
    this.shown = writing.output().place().orElseThrow();
    this.job = fingerprint;
    this.reports =
        Stream.of(writing.duplicates(), writing.removed()).filter(Objects::nonNull).toList();
    this.batch = history == null ? null : history.batch().orElseThrow();
    String storeNow = batch == null ? "" : batch.state();
    Optional<byte[]> receipt = target.receipt();
    this.published = receipt.isEmpty() ? null : check(Receipt.parse(receipt.get()));
    this.store = published == null ? storeNow : published.store();
    this.owesCommit =
        history != null && history.remembers() && !requireNonNull(batch).hasCommitted(job + store);
    if (published == null) {
      target.keepOnlyFilesOf(job + store);
    } else if (owesCommit && requireNonNull(batch).mayHaveLostKeysSince(store)) {
      // Those would be new now, and be committed although the output lacks them.
      throw refusal(
          "its URLs are not in the store yet, and the store has lost keys since it was written");
    }
  }

  boolean owesCommit() {
    return owesCommit;
  }

  /** Whether the inputs must be read. */
  boolean owesWork() {
    return published == null
        || owesCommit
        || !(reports.isEmpty()
            || (published.reports().equals(reportsText())
                && reports.stream().allMatch(Files::isRegularFile)));
  }

  /**
   * Notes the result in the output and for the commit. Returns the totals of what is in the output.
   */
  Totals finish(Totals now) throws IOException {
    if (owesCommit) {
      requireNonNull(batch).markCommit(job + store);
    }
    if (published == null) {
      target.writeReceipt(new Receipt(job, store, reportsText(), target.sizes(), now).text());
      return now;
    }
    Totals then = published.totals();
    return new Totals(
        then.records(),
        then.kept(),
        then.filteredBy(),
        then.blank(),
        then.noKey(),
        then.method(),
        0,
        now.tempBytes(),
        now.readBytes(),
        now.seconds());
  }

  private String reportsText() {
    return reports.stream().map(Path::toAbsolutePath).toList().toString();
  }

  private Receipt check(@Nullable Receipt receipt) throws IOException {
    if (receipt == null || !receipt.job().equals(job)) {
      throw refusal("it was made from other inputs, with other options or by another version");
    } else if (!target.sizes().entrySet().containsAll(receipt.sizes().entrySet())) {
      throw refusal("some of its files have been changed or removed");
    }
    return receipt;
  }

  private UrlOnceException refusal(String cause) {
    return new UrlOnceException(shown + ": " + cause + "; remove it, or name another directory");
  }
}
