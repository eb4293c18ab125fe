package org.urlonce.run.plan;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.urlonce.By;
import org.urlonce.History;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.WindowException;
import org.urlonce.key.KeyPlan;
import org.urlonce.read.Limits;
import org.urlonce.read.source.Source;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Resources;
import org.urlonce.work.Budget;
import org.urlonce.write.ShardRouter;

/**
 * Shares out a job's memory, by estimates of what each step needs at its worst. What reading and
 * the method have comes back when all has been read, for what is copied at the end.
 */
public final class MemoryPlan {
  /**
   * The JVM's own code, classes, compiler, stacks and young generation, measured with the
   * launcher's flags.
   */
  private static final long JVM_BYTES = 70L << 20;

  /** The small objects that live long, and the buffers that no budget counts. */
  private static final long OBJECT_BYTES = 4L << 20;

  private static final int RECORD_SHARE = 16;

  /** A store makes dozens of copies of a key, in its blocks, indexes and lists of files. */
  private static final int STORED_KEY_SHARE = 256;

  private static final int STORED_KEY_COPIES = 32;
  private static final int LONGEST_RECORD = 1 << 30;

  /**
   * Large enough to make handing it on cheap, and small enough to stay in a core's cache. With half
   * of this, counting hosts takes 6% longer.
   */
  private static final int LARGEST_CHUNK = 1 << 20;

  /** Many threads get smaller chunks, but no smaller than this. */
  private static final int SMALL_CHUNK = 128 << 10;

  /**
   * A thread's buffers and arrays, for each byte of a chunk of records that are as long as URLs.
   */
  private static final int THREAD_BYTES_PER_CHUNK_BYTE = 8;

  /**
   * How much more a thread's arrays take, for each byte of a chunk, if the records are a byte or
   * two each.
   */
  private static final int TINY_RECORD_BYTES_PER_CHUNK_BYTE = 24;

  /**
   * With such tiny records, the further memory for each byte of a chunk and each field that is
   * added up.
   */
  private static final int SUM_BYTES_PER_CHUNK_BYTE = 4;

  /** A thread's stack and buffers outside the heap. */
  private static final int THREAD_NATIVE_BYTES = 1 << 20;

  private static final int SOURCE_BYTES = 220;
  private static final int SUFFIX_LIST_BYTES = 1 << 20;

  /** The least that a method and a large record can work in. */
  private static final int LEAST_ROOM = 12 << 20;

  private final Resources resources;
  private final long total;

  /** What is not set aside for the whole run. */
  private final long working;

  private final long decoderBytes;
  private final Budget budget;
  private long heapBytes;

  /**
   * The sizes for reading, which are known before any input is opened. Many threads get smaller
   * chunks.
   */
  public static Limits limitsOf(JobSettings job) {
    Resources resources = job.resources();
    long memory = resources.memory().bytes();
    long share =
        memory / (resources.threads() <= 2 ? 1024 : Math.max(2048, 256L * resources.threads()));
    long chunk = Math.min(memory / 1024, Math.max(SMALL_CHUNK, share));
    long record = Math.min(memory / RECORD_SHARE, LONGEST_RECORD);
    long key =
        job.selection().history() == null
            ? record
            : Math.min(record, Math.max(memory / STORED_KEY_SHARE, 1024));
    return new Limits(
        Budget.clamp(Long.highestOneBit(chunk), 64, LARGEST_CHUNK),
        (int) record,
        (int) key,
        WindowException.limitOf(resources.memory()),
        resources.threads());
  }

  /**
   * Sets aside what reading and writing may need at their worst, and gives the method the rest.
   *
   * @param heads the memory that the sources' headers take
   * @param compressor the memory that a thread needs to compress its output
   * @param keys the plan for keys, whose block lists are in memory already
   */
  public MemoryPlan(
      JobSettings job,
      Limits limits,
      List<Source> sources,
      long heads,
      int compressor,
      KeyPlan keys)
      throws UrlOnceException {
    resources = job.resources();
    total = resources.memory().bytes();
    decoderBytes = decodes(sources) ? limits.windowBytes() : 0;
    long inHeap = total - outsideHeap(job, sources, limits);
    heapBytes = inHeap - decoderBytes;
    working = inHeap - keys.filter().bytes() - heads - tempBytes() - ofProcess(OBJECT_BYTES);
    long bySite =
        ShardRouter.memory(job.writing().output(), resources.memory())
            + (keys.by() == By.DOMAIN ? SUFFIX_LIST_BYTES : 0);
    long free = working - decoderBytes - bySite - bytesOfSources(sources, limits);

    long threadBytes =
        (long) THREAD_BYTES_PER_CHUNK_BYTE * limits.chunkBytes()
            + compressor
            + ofProcess(THREAD_NATIVE_BYTES);
    long lacking = ofProcess(threadBytes + LEAST_ROOM - free);
    if (lacking > 0) {
      throw new UrlOnceException(
          "this job, with its "
              + sources.size()
              + " files"
              + (keys.filter().bytes() + bySite > 0 ? " and its hosts, patterns or shards" : "")
              + ", needs --memory "
              + Size.mebibytes(((total + 2 * lacking) >> 20) + 1));
    }
    budget =
        share(
            free,
            (long) copiesOfHugeRecord(job, sources) * limits.recordBytes(),
            (TINY_RECORD_BYTES_PER_CHUNK_BYTE + (long) SUM_BYTES_PER_CHUNK_BYTE * keys.sums())
                * limits.chunkBytes(),
            threadBytes);
    heapBytes -=
        (long) budget.threads() * (THREAD_NATIVE_BYTES + limits.chunkBytes() + compressor / 2);
  }

  /** The method's memory, and the number of threads that run. */
  public Budget budget() {
    return budget;
  }

  /** For temporary data that never reaches the disk. */
  public long tempBytes() {
    return total / 64;
  }

  /** The most heap to have in use, garbage included. */
  public long heapBytes() {
    return resources.wholeProcess() ? heapBytes : Long.MAX_VALUE;
  }

  /** Takes back what reading and the method had, and returns all that is free then. */
  public Budget endReading() {
    heapBytes += decoderBytes;
    long free = working - 2L * THREAD_NATIVE_BYTES * budget.threads();
    return new Budget(Math.max(WindowException.LEAST_WINDOW, free), budget.threads());
  }

  /** The limit on the heap while the files are being recognised, one decoder at a time. */
  public static long heapBeforePlan(JobSettings job) {
    long memory = job.resources().memory().bytes();
    return job.resources().wholeProcess() ? (memory - JVM_BYTES) / 2 : Long.MAX_VALUE;
  }

  /**
   * Shares what is free between the threads and the method.
   *
   * @param hugeBytes all copies of one record at the limit
   * @param tinyBytes the extra memory that a thread needs if its records are tiny
   */
  private Budget share(long free, long hugeBytes, long tinyBytes, long threadBytes) {
    // A small memory cannot reserve for all copies of a huge record. They then overlap with the
    // part of JVM_BYTES that the compiler uses only for moments.
    long huge = Math.min(free * 3 / 5, hugeBytes);
    int threads =
        Budget.clamp(
            Math.min(free / 3 / (threadBytes + tinyBytes), (free - huge) / 3 / threadBytes),
            1,
            resources.threads());
    // Records are huge or tiny, so one reserve serves for both.
    free -= Math.max(huge, threads * tinyBytes) + threads * threadBytes;
    return new Budget(Math.max(total / 16, free), threads);
  }

  /** Returns {@code bytes} if the memory limit is for the whole process, and otherwise 0. */
  private long ofProcess(long bytes) {
    return resources.wholeProcess() ? bytes : 0;
  }

  /** The memory for the sources' objects, and for the text that is read ahead. */
  private static long bytesOfSources(List<Source> sources, Limits limits) {
    return SOURCE_BYTES * (sources.size() + sources.stream().filter(Source::isMember).count())
        + (sources.stream().anyMatch(Source::isPipe) ? limits.queueBytes() : limits.ringBytes());
  }

  /** The JVM, the outputs' buffers and a store. The collector's tables grow with the heap. */
  private long outsideHeap(JobSettings job, List<Source> sources, Limits limits) {
    long bytes = ofProcess(JVM_BYTES + total / 100);
    bytes +=
        (long) limits.queueBytes()
            * (1
                + (job.writing().duplicates() == null ? 0 : 1)
                + (job.writing().removed() == null ? 0 : 1));
    History history = job.selection().history();
    if (history != null) {
      bytes += history.memory().bytes() + (long) STORED_KEY_COPIES * limits.keyBytes();
    }
    long code =
        sources.stream()
            .filter(Source::isExtracted)
            .mapToLong(source -> requireNonNull(source.head().extractor()).codeBytes())
            .max()
            .orElse(0);
    return bytes + ofProcess(code);
  }

  private static boolean decodes(List<Source> sources) {
    return sources.stream().anyMatch(source -> !source.isRecognized() || source.isDecoded());
  }

  /**
   * One record at the limit is handled at a time. It is held as it was read and as it is written,
   * and its key may be copied to take off escapes, to parse it and to apply rules.
   */
  private static int copiesOfHugeRecord(JobSettings job, List<Source> sources) {
    boolean unescapes =
        sources.stream()
            .anyMatch(
                source ->
                    source.isRecognized()
                        ? !source.layout().isPlain()
                        : !job.parsing().keys().isEmpty());
    return 2
        + (unescapes ? 1 : 0)
        + (job.writing().addKey() || job.selection().limit() > 1 ? 2 : 0)
        + (job.parsing().rules().normalize() ? 2 : 0);
  }
}
