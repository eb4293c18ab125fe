package org.urlonce.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.bytes.Heap;
import org.urlonce.codec.Text;
import org.urlonce.codec.WindowException;
import org.urlonce.disk.Disk;
import org.urlonce.publish.Targets;
import org.urlonce.store.SeenStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The {@code seen} subcommands, and runs with {@code --seen}. Only this class and the server load
 * the store's classes.
 */
@Command(
    name = "seen",
    header = "Query and maintain a store that --seen has made.",
    subcommands = {
      SeenCommand.Info.class,
      SeenCommand.Verify.class,
      SeenCommand.Lookup.class,
      SeenCommand.Export.class,
      SeenCommand.Forget.class,
      SeenCommand.Expire.class,
      SeenCommand.Merge.class,
      SeenCommand.Import.class,
      ServeCommand.class
    })
final class SeenCommand implements Action {
  private static final Size LEAST_MEMORY = Size.mebibytes(256);
  private static final Map<String, Integer> SECONDS =
      Map.of("s", 1, "m", 60, "h", 3600, "d", 86_400, "w", 604_800);

  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() {
    throw new UsageException(
        "seen needs an action: info, verify, lookup, export, forget, expire, merge, import or serve");
  }

  /** Runs a job that writes only what is new to a store. */
  static Totals runWith(
      Path directory,
      @Nullable UrlRules rules,
      SelectionOptions options,
      JobBuilder builder,
      Listener listener)
      throws IOException {
    try (SeenStore store = SeenStore.inspect(directory, rules, listener)) {
      String batch = options.batch;
      History history =
          options.dryRun
              ? (batch == null ? store.dryRun() : store.dryRun(batch))
              : (batch == null ? store.history() : store.history(batch));
      Job job = builder.seen(history).build();
      if (options.dryRun && !store.exists()) {
        listener.notice(directory + ": there is no store here yet, so every URL is new");
      }
      return UrlOnce.run(job);
    }
  }

  /** Reads an age such as 30d. */
  static Duration age(String option, String age) {
    Matcher parts = Pattern.compile("(\\d{1,9})([smhdw])").matcher(age);
    if (!parts.matches()) {
      throw new UsageException(
          option + " takes a number and s, m, h, d or w, such as 30d, not '" + age + "'");
    }
    return Duration.ofSeconds(
        SECONDS.getOrDefault(parts.group(2), 0) * Long.parseLong(parts.group(1)));
  }

  static Size checkMemory(Size memory) {
    if (memory.bytes() < LEAST_MEMORY.bytes()) {
      throw new UsageException("with a store, --memory must be at least " + LEAST_MEMORY);
    }
    return memory;
  }

  static Listener notices() {
    return new Progress(false, Terminal::draw);
  }

  private static SeenStore existing(Path directory) throws IOException {
    SeenStore store = SeenStore.inspect(directory, null, notices());
    if (!store.exists()) {
      store.close();
      throw new UrlOnceException(directory + ": there is no store here");
    }
    return store;
  }

  private static void tell(String message) {
    if (Terminal.isAt("err")) {
      Terminal.say(message);
    }
  }

  /** An action on a store. */
  abstract static class OnStore implements Action {
    @Parameters(index = "0", paramLabel = "DIR", description = "The store.")
    Path directory = Path.of("");

    @Mixin HelpOptions help = new HelpOptions();

    abstract void run(SeenStore store) throws IOException;

    SeenStore open() throws IOException {
      return existing(directory);
    }

    @Override
    public void run() throws IOException {
      try (SeenStore store = open()) {
        run(store);
      }
    }
  }

  /** An action that goes through all keys of a store. Its memory does not grow with the store. */
  abstract static class OnAllKeys extends OnStore {
    /** The heap's share of the least memory. The JVM itself and two open stores take the rest. */
    private static final Size HEAP = Size.mebibytes(32);

    @Option(
        names = {"-m", "--memory"},
        paramLabel = "SIZE",
        description = "Peak memory. 256M is enough for a store of any size.")
    void setMemory(Size memory) {
      checkMemory(memory);
    }

    @Override
    public void run() throws IOException {
      try (Heap.Limit heap = new Heap.Limit()) {
        heap.set(HEAP.bytes());
        super.run();
      }
    }
  }

  /** An action that reads URLs. */
  abstract static class OnUrls extends OnStore {
    @Parameters(
        index = "1..*",
        paramLabel = "FILE",
        description = "Files of URLs. None, or -, is standard input.")
    List<String> files = new ArrayList<>();

    @Mixin InputOptions input = new InputOptions();
    @Mixin ResourceOptions resources = new ResourceOptions();

    Job job(History history, Output output) {
      JobBuilder job = resources.applyTo(Job.builder()).seen(history);
      input.applyTo(job, files.stream().map(Terminal::input).toList());
      return job.output(output).build();
    }
  }

  @Command(
      name = "info",
      header = "Show the number of keys, the size on disk, the key rules and the format version.")
  static final class Info extends OnStore {
    @Override
    void run(SeenStore store) throws IOException {
      SeenStore.Info info = store.info();
      Terminal.print(
          "keys: "
              + info.keys()
              + "\nsize: "
              + info.bytes()
              + " bytes\nkey rules: "
              + Terminal.printable(info.rules().toString())
              + "\nunicode: "
              + info.unicodeVersion()
              + "\nformat: "
              + info.format()
              + "\n");
    }
  }

  @Command(name = "verify", header = "Read everything, and exit with 1 if anything is damaged.")
  static final class Verify extends OnAllKeys {
    @Override
    void run(SeenStore store) throws IOException {
      tell(directory + ": all " + store.verify() + " keys are sound");
    }
  }

  @Command(
      name = "lookup",
      sortOptions = false,
      header = "Write each URL, a tab, and when it was first seen or a dash.")
  static final class Lookup extends OnUrls {
    @Override
    void run(SeenStore store) throws IOException {
      UrlOnce.lookUp(job(store.dryRun(), Terminal.output()));
    }
  }

  @Command(name = "export", header = "Write every key, in byte order.")
  static final class Export extends OnAllKeys {
    @Option(names = "--times", description = "Add a tab and when it was first seen.")
    boolean times;

    @Option(
        names = "--since",
        paramLabel = "AGE",
        description = "Only keys first seen in this last stretch, such as 2h.")
    @Nullable String age;

    @Override
    void run(SeenStore store) throws IOException {
      Instant since = age == null ? Instant.EPOCH : Instant.now().minus(age("--since", age));
      Terminal.write(out -> store.export(out, since, times));
    }
  }

  @Command(name = "forget", sortOptions = false, header = "Make these URLs new again.")
  static final class Forget extends OnUrls {
    @Override
    void run(SeenStore store) throws IOException {
      UrlOnce.run(job(store.forgetting(), Terminal.nowhere()));
      tell(directory + ": " + store.info().keys() + " keys are left");
    }
  }

  @Command(name = "expire", header = "Forget the keys that were first seen long ago.")
  static final class Expire extends OnAllKeys {
    @Option(
        names = "--older-than",
        required = true,
        paramLabel = "AGE",
        description = "Such as 30d. The units are s, m, h, d and w.")
    String age = "";

    @Option(names = "--print", description = "Write the keys before they are forgotten.")
    boolean print;

    @Override
    void run(SeenStore store) throws IOException {
      Instant before = Instant.now().minus(age("--older-than", age));
      try (Targets targets = new Targets(new Disk(), /* durable= */ true, notices())) {
        // The store flushes this stream just before it forgets the keys, so the flush must make the
        // printed keys durable.
        OutputStream keys =
            new ProxyOutputStream(
                targets.open(print ? Terminal.output() : Terminal.nowhere()).create("")) {
              @Override
              public void flush() throws IOException {
                targets.prepare();
              }
            };
        tell(directory + ": " + store.expire(before, keys) + " keys have expired");
      }
    }
  }

  @Command(name = "merge", header = "Add the keys of other stores. Of two times, the earlier wins.")
  static final class Merge extends OnAllKeys {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "OTHER",
        description = "Stores with the same key rules. They are not changed.")
    List<Path> others = new ArrayList<>();

    /** A store that does not exist yet gets the rules of the first store that is merged in. */
    @Override
    SeenStore open() throws IOException {
      try (SeenStore own = SeenStore.inspect(directory, null, notices());
          SeenStore first = existing(others.get(0))) {
        return SeenStore.inspect(directory, own.exists() ? null : first.rules(), notices());
      }
    }

    @Override
    void run(SeenStore store) throws IOException {
      for (Path path : others) {
        try (SeenStore other = existing(path)) {
          store.checkMerge(other);
        }
      }
      for (Path path : others) {
        try (SeenStore other = existing(path)) {
          tell(path + ": " + store.merge(other) + " keys were new");
        }
      }
    }
  }

  @Command(
      name = "import",
      sortOptions = false,
      header = "Add what export --times wrote. Of two times, the earlier wins.")
  static final class Import extends OnAllKeys {
    @Parameters(
        index = "1..*",
        paramLabel = "FILE",
        description = "Exports, compressed or not. None, or -, is standard input.")
    List<String> files = new ArrayList<>();

    @Mixin RuleOptions rules = new RuleOptions();

    @Override
    SeenStore open() throws IOException {
      return SeenStore.inspect(directory, rules.rules(), notices());
    }

    @Override
    void run(SeenStore store) throws IOException {
      for (String file : files.isEmpty() ? List.of("-") : files) {
        String name = file.equals("-") ? "standard input" : file;
        try (InputStream raw =
                file.equals("-") ? System.in : Files.newInputStream(Main.localPath(file));
            InputStream lines = Text.open(raw, WindowException.limitOf(LEAST_MEMORY), 0).stream()) {
          tell(name + ": " + store.merge(lines, name) + " keys were new");
        } catch (IOException e) {
          throw UrlOnceException.about(name, e);
        }
      }
    }
  }
}
