package org.urlonce;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.urlonce.settings.Condition;
import org.urlonce.settings.Fields;
import org.urlonce.settings.JobSettings;
import org.urlonce.settings.Parsing;
import org.urlonce.settings.Resources;
import org.urlonce.settings.Selection;
import org.urlonce.settings.Sites;
import org.urlonce.settings.Writing;

/** Gathers the settings of a {@link Job}. Each method is the command's option of the same name. */
public final class JobBuilder {
  private final List<Input> inputs = new ArrayList<>();
  private final List<String> keys = new ArrayList<>();
  private final List<Input> exclude = new ArrayList<>();
  private final List<Input> intersect = new ArrayList<>();
  private final List<String> globs = new ArrayList<>();
  private final List<String> listKeys = new ArrayList<>();
  private final List<Input> excludeHosts = new ArrayList<>();
  private final List<Input> onlyHosts = new ArrayList<>();
  private final List<String> match = new ArrayList<>();
  private final List<String> skip = new ArrayList<>();
  private final List<String> sums = new ArrayList<>();
  private final List<Condition> where = new ArrayList<>();
  private @Nullable Path removed;
  private boolean extract;
  private @Nullable By by;
  private long maxPerKey = 1;
  private boolean addKey;
  private boolean resume;
  private @Nullable Format format;
  private @Nullable Format listFormat;
  private @Nullable Character escape;
  private @Nullable Character delimiter;
  private @Nullable Character decimal;
  private boolean noHeader;
  private boolean lenient;
  private @Nullable UrlRules rules;
  private Keep keep = Keep.FIRST;
  private Only only = Only.ALL;
  private @Nullable History history;
  private @Nullable Output output;
  private Order order = Order.INPUT;
  private boolean reverse;
  private boolean count;
  private boolean printKey;
  private @Nullable Path duplicates;
  private @Nullable Path stats;
  private Size memory = Size.gibibytes(1);
  private boolean wholeProcess;
  private Path tempDirectory = Resources.defaultTempDirectory();
  private int threads = Runtime.getRuntime().availableProcessors();
  private Method method = Method.AUTO;
  private @Nullable Integer fanIn;
  private @Nullable Integer bitmapBits;
  private Listener listener = Listener.SILENT;

  JobBuilder() {}

  /** Adds an input, to be read after those before it. */
  public JobBuilder input(Input input) {
    inputs.add(input);
    return this;
  }

  /**
   * Adds a pattern. Of the files in an input directory, only those whose name matches one are read.
   */
  public JobBuilder glob(String pattern) {
    globs.add(pattern);
    return this;
  }

  /** Sets the format of the lists, whatever their content and names. */
  public JobBuilder listFormat(Format listFormat) {
    this.listFormat = listFormat;
    return this;
  }

  /**
   * Adds a part to the key of the lists, for lists whose key is not where the inputs have theirs.
   */
  public JobBuilder listKey(String key) {
    listKeys.add(key);
    return this;
  }

  /** Sets the character that protects a quote or separator in CSV, such as a backslash. */
  public JobBuilder escape(char escape) {
    this.escape = escape;
    return this;
  }

  /** Sets the format of the inputs, whatever their content and names. */
  public JobBuilder format(Format format) {
    this.format = format;
    return this;
  }

  /** Adds a part to the key: a column's name, its number from 1, or a JSON path. */
  public JobBuilder key(String key) {
    keys.add(key);
    return this;
  }

  /** Sets the separator of a table. */
  public JobBuilder delimiter(char delimiter) {
    this.delimiter = delimiter;
    return this;
  }

  /** Sets the decimal mark of numbers in text: a point or a comma. The other may part thousands. */
  public JobBuilder decimal(char decimal) {
    this.decimal = decimal;
    return this;
  }

  /** Whether a table's first row is data, whatever it holds. */
  public JobBuilder noHeader(boolean noHeader) {
    this.noHeader = noHeader;
    return this;
  }

  /**
   * Whether the job goes on past what it cannot use. A broken record is then kept with no key, and
   * a file that cannot be read is skipped. The {@link #listener} hears of it.
   */
  public JobBuilder lenient(boolean lenient) {
    this.lenient = lenient;
    return this;
  }

  /** Sets when two URLs are the same. */
  public JobBuilder rules(UrlRules rules) {
    this.rules = rules;
    return this;
  }

  /** Narrows each key to its host or domain. */
  public JobBuilder by(By by) {
    this.by = by;
    return this;
  }

  /** Adds a block list of hosts whose records, and those of their subdomains, are dropped. */
  public JobBuilder excludeHosts(Input hosts) {
    excludeHosts.add(hosts);
    return this;
  }

  /**
   * Adds a file of wanted hosts. Only records of a host in such a file, or of its subdomains, pass.
   */
  public JobBuilder onlyHosts(Input hosts) {
    onlyHosts.add(hosts);
    return this;
  }

  /**
   * Adds a pattern in RE2's syntax. Only records whose key contains a match of some such pattern
   * pass.
   */
  public JobBuilder match(String pattern) {
    match.add(pattern);
    return this;
  }

  /** Adds a pattern in RE2's syntax. Records whose key holds a match are dropped. */
  public JobBuilder skip(String pattern) {
    skip.add(pattern);
    return this;
  }

  /**
   * Adds a condition that a record must meet: a field, a sign and a value, such as {@code
   * status>=400}.
   */
  public JobBuilder where(String condition) {
    where.add(Condition.parse(condition));
    return this;
  }

  /** Adds a field whose total over each key's records is written before the record. */
  public JobBuilder sum(String field) {
    sums.add(field);
    return this;
  }

  /** Sets whether every URL in the inputs and lists is a record, wherever it stands. */
  public JobBuilder extract(boolean extract) {
    this.extract = extract;
    return this;
  }

  /** Sets how many occurrences of a key survive. */
  public JobBuilder maxPerKey(long maxPerKey) {
    this.maxPerKey = maxPerKey;
    return this;
  }

  /** Sets which occurrence survives. */
  public JobBuilder keep(Keep keep) {
    this.keep = keep;
    return this;
  }

  /** Sets which keys pass, by how often they occur. */
  public JobBuilder only(Only only) {
    this.only = only;
    return this;
  }

  /** Adds a list whose keys don't pass. */
  public JobBuilder exclude(Input list) {
    exclude.add(list);
    return this;
  }

  /** Adds a list that must hold a key for it to pass. */
  public JobBuilder intersect(Input list) {
    intersect.add(list);
    return this;
  }

  /**
   * Passes only keys that are new to a history, and adds them to it. The job has the history's
   * rules, so any that {@link #rules} sets must agree with those.
   */
  public JobBuilder seen(History history) {
    this.history = history;

    return this;
  }

  /** Sets where the records go. Required. */
  public JobBuilder output(Output output) {
    this.output = output;
    return this;
  }

  /** Sets the order of the output. */
  public JobBuilder order(Order order) {
    this.order = order;
    return this;
  }

  /** Whether the sorted output goes backwards. */
  public JobBuilder reverse(boolean reverse) {
    this.reverse = reverse;
    return this;
  }

  /** Whether each record is preceded by the number of its key's occurrences. */
  public JobBuilder count(boolean count) {
    this.count = count;
    return this;
  }

  /** Whether the key is written in place of the record. */
  public JobBuilder printKey(boolean printKey) {
    this.printKey = printKey;
    return this;
  }

  /** Whether the key is written beside the record, also among the duplicates. */
  public JobBuilder addKey(boolean addKey) {
    this.addKey = addKey;
    return this;
  }

  /** Names a file for the records dropped as duplicates. */
  public JobBuilder duplicates(Path duplicates) {
    this.duplicates = duplicates;
    return this;
  }

  /**
   * Names a file that gets the file name, the line number, the {@link Reason} and the key of each
   * record that is not written.
   */
  public JobBuilder removed(Path removed) {
    this.removed = removed;
    return this;
  }

  /**
   * Whether the finished files of an output directory outlive a failure, so that the same job can
   * go on from them. If the directory already holds the job's whole result, only the missing steps
   * are done: the reports and the store's commit.
   */
  public JobBuilder resume(boolean resume) {
    this.resume = resume;
    return this;
  }

  /** Names a file for the totals as JSON. It appears last of all, so it marks success. */
  public JobBuilder stats(Path stats) {
    this.stats = stats;
    return this;
  }

  /** Bounds the data that the run holds at one time. The heap must have that much room. */
  public JobBuilder memory(Size memory) {
    this.memory = memory;
    wholeProcess = false;
    return this;
  }

  /**
   * Bounds the resident size of the whole process. This is for a JVM that does nothing else and has
   * the flags of the command's launcher: the run calls {@link System#gc} to keep the bound.
   */
  public JobBuilder processMemory(Size memory) {
    this.memory = memory;
    wholeProcess = true;
    return this;
  }

  /** Sets where temporary files go. */
  public JobBuilder tempDirectory(Path tempDirectory) {
    this.tempDirectory = tempDirectory;
    return this;
  }

  /** Sets the most threads to work with. */
  public JobBuilder threads(int threads) {
    this.threads = threads;
    return this;
  }

  /** Sets how equal keys are found. */
  public JobBuilder method(Method method) {
    this.method = method;
    return this;
  }

  /** Sets how many sorted runs are merged at once, at most. */
  public JobBuilder fanIn(int fanIn) {
    this.fanIn = fanIn;
    return this;
  }

  /** Sets the bits of the bitmap method's hash. */
  public JobBuilder bitmapBits(int bitmapBits) {
    this.bitmapBits = bitmapBits;
    return this;
  }

  /** Sets the listener that is told of the run's progress. */
  public JobBuilder listener(Listener listener) {
    this.listener = listener;
    return this;
  }

  /**
   * Checks the settings and makes the job.
   *
   * @throws UsageException if they make no sense together
   */
  public Job build() {
    if (output == null) {
      throw new UsageException("a job needs an output");
    }
    return new Job(
        new JobSettings(
            inputs,
            new Parsing(
                globs,
                format,
                keys,
                new Fields(sums, where, keep.field(), decimal),
                listFormat,
                listKeys,
                delimiter,
                escape,
                noHeader,
                lenient,
                extract,
                rulesInForce()),
            new Sites(excludeHosts, onlyHosts, match, skip, by),
            new Selection(keep, maxPerKey, only, exclude, intersect, history),
            new Writing(
                output,
                order,
                reverse,
                count,
                printKey,
                addKey,
                resume,
                duplicates,
                removed,
                stats),
            new Resources(memory, wholeProcess, tempDirectory, threads, method, fanIn, bitmapBits),
            listener));
  }

  private UrlRules rulesInForce() {
    if (history != null && (rules == null || rules.agreeWith(history.rules()))) {
      return history.rules();
    }
    return requireNonNullElse(rules, UrlRules.BYTES);
  }
}
