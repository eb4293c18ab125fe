package org.urlonce.run.resume;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Totals;
import org.urlonce.UrlOnceException;
import org.urlonce.publish.ResumableTarget;
import org.urlonce.publish.Target;
import org.urlonce.publish.Targets;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.StoreHooks;

/**
 * Finds out what a job with {@code --resume} has left to do. It needs no checkpoint: verdicts are
 * repeatable, so the job decides again, and the output drops what it has already.
 */
public final class Resumption {
  private final ResumableTarget target;
  private final Path shown;
  private final Map<String, String> job;
  private final StoreHooks.@Nullable Batch batch;
  private final @Nullable Receipt published;
  private final String token;
  private final boolean owesCommit;

  /** The files of dropped records that are yet to be made, by their options. */
  private final Map<String, Target> reports;

  public Resumption(
      JobSettings settings,
      Targets targets,
      ResumableTarget target,
      Map<String, Target> allReports,
      Map<String, String> fingerprint)
      throws IOException {
    History history = settings.selection().history();
    this.target = target;
    shown = settings.writing().output().place().orElseThrow();
    job = fingerprint;
    batch = history == null ? null : settings.selection().store().batch().orElseThrow();
    reports = new HashMap<>(allReports);
    Optional<byte[]> receipt = target.receipt();
    published = receipt.isEmpty() ? null : check(Receipt.parse(receipt.get()));
    token = published == null ? UUID.randomUUID().toString() : published.token();
    owesCommit =
        history != null && history.remembers() && !requireNonNull(batch).hasCommitted(token);
    if (published == null) {
      target.makeFilesFor(() -> job + seenKeys());
      return;
    } else if (batch != null) {
      batch.compareWith(published.seenKeys());
    }
    for (Map.Entry<String, Target> report : allReports.entrySet()) {
      if (report.getValue().holds(published.reports().getOrDefault(report.getKey(), ""))) {
        targets.skip(report.getValue());
        reports.remove(report.getKey());
      }
    }
  }

  public boolean owesCommit() {
    return owesCommit;
  }

  /** Whether the inputs must be read. */
  public boolean owesWork() {
    return published == null || owesCommit || !reports.isEmpty();
  }

  /**
   * Writes the receipt if the output is new, and marks the store's commit if one is still to be
   * made. Returns the totals of what is in the output.
   */
  public Totals finish(Totals now) throws IOException {
    if (owesCommit) {
      requireNonNull(batch).markCommit(token);
    }
    if (published == null) {
      Map<String, String> signatures = new HashMap<>();
      for (Map.Entry<String, Target> report : reports.entrySet()) {
        signatures.put(report.getKey(), report.getValue().signature());
      }
      target.writeReceipt(
          new Receipt(job, token, seenKeys(), signatures, target.sizes(), now).text());
      return now;
    } else if (owesCommit && requireNonNull(batch).mayAddOtherKeys()) {
      // Such keys would be committed although the output lacks them.
      throw refusal(
          "its URLs are not in the store yet, and the store has changed so that the job might pick others");
    } else if (reports.containsKey("removed") && !seenKeys().equals(published.seenKeys())) {
      throw refusal(
          "the store has changed since it was written, so --removed would not agree with it");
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

  private String seenKeys() {
    return batch == null ? "" : batch.seenKeys();
  }

  private Receipt check(@Nullable Receipt receipt) throws IOException {
    if (receipt == null) {
      throw refusal("another version of urlonce made it");
    }
    Optional<String> difference = Fingerprint.difference(receipt.job(), job);
    if (difference.isPresent()) {
      throw refusal(difference.get());
    }
    Map<String, Long> sizes = target.sizes();
    for (Map.Entry<String, Long> file : new TreeMap<>(receipt.sizes()).entrySet()) {
      if (!file.getValue().equals(sizes.get(file.getKey()))) {
        throw refusal("its file " + file.getKey() + " has been changed or removed");
      }
    }
    return receipt;
  }

  private UrlOnceException refusal(String cause) {
    return new UrlOnceException(shown + ": " + cause + "; remove it, or name another directory");
  }
}
