package org.urlonce.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.io.output.ProxyOutputStream;
import org.jspecify.annotations.Nullable;
import org.urlonce.History;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.UrlOnce;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.codec.Text;
import org.urlonce.codec.WindowException;
import org.urlonce.disk.Disk;
import org.urlonce.publish.Targets;
import org.urlonce.settings.StoreHooks;
import org.urlonce.store.SeenStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code seen} subcommands. */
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
  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() {
    throw new UsageException(
        "seen needs an action: info, verify, lookup, export, forget, expire, merge, import or serve");
  }

  private static void tell(String message) {
    if (Terminal.isAt("err")) {
      Terminal.say(message);
    }
  }

  private static void checkFound(long keys, Path directory, String batch) {
    if (keys == 0) {
      Terminal.say(directory + ": no key is of the batch '" + batch + "'; see seen info --batches");
    }
  }

  /** An action on a store. */
  abstract static class OnStore implements Action {
    @Parameters(index = "0", paramLabel = "DIR", description = "The store.")
    Path directory = Path.of("");

    @Mixin HelpOptions help = new HelpOptions();

    abstract void run(SeenStore store) throws IOException;

    SeenStore open() throws IOException {
      return Stores.existing(directory);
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

    @Option(
        names = {"-m", "--memory"},
        paramLabel = "SIZE",
        description = "Peak memory. 256M is enough for a store of any size.")
    void setMemory(Size memory) {
      Stores.checkMemory(memory);
    }

    @Override
    public void run() throws IOException {
      Stores.inLeastMemory(super::run);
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
      header = "Show the number of keys, the size on disk, the key rules, the age and the format.")
  static final class Info extends OnAllKeys {
    @Option(
        names = "--batches",
        description = "Show each batch instead: its name, its number of keys and its time.")
    boolean batches;

    @Override
    void run(SeenStore store) throws IOException {
      if (batches) {
        Terminal.print(store.batches().stream().map(Info::line).collect(Collectors.joining()));
        return;
      }
      SeenStore.Info info = store.info();
      Terminal.print(
          "keys: "
              + info.keys()
              + "\nsize: "
              + info.bytes()
              + " bytes\nkey rules: "
              + Terminal.printable(info.rules().toString())
              + store.maxAge().map(age -> "\nmax age: " + AgeOption.text(age)).orElse("")
              + "\nunicode: "
              + info.unicodeVersion()
              + "\nformat: "
              + info.format()
              + "\n");
    }

    private static String line(SeenStore.Batch batch) {
      String time = StoreHooks.timeText(batch.time().toEpochMilli());
      return Terminal.printable(batch.name()) + "\t" + batch.keys() + "\t" + time + "\n";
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

    @Option(
        names = "--batch",
        paramLabel = "NAME",
        description = "Only keys that this batch added.")
    @Nullable String batch;

    @Override
    void run(SeenStore store) throws IOException {
      Instant since =
          age == null ? Instant.EPOCH : Instant.now().minus(AgeOption.parse("--since", age));
      String name = batch;
      if (name == null) {
        Terminal.write(out -> store.export(out, since, times));
      } else {
        Terminal.write(
            out -> checkFound(store.exportBatch(name, out, since, times), directory, name));
      }
    }
  }

  @Command(name = "forget", sortOptions = false, header = "Make these URLs new again.")
  static final class Forget extends OnUrls {
    @Option(
        names = "--batch",
        paramLabel = "NAME",
        description = "Forget the keys that this batch added, and read no URLs.")
    @Nullable String batch;

    @Spec @Nullable CommandSpec spec;

    @Override
    void run(SeenStore store) throws IOException {
      String name = batch;
      if (name == null) {
        UrlOnce.run(job(store.forgetting(), Terminal.nowhere()));
      } else if (files.isEmpty() && !hasReadingOptions()) {
        Stores.inLeastMemory(() -> checkFound(store.forgetBatch(name), directory, name));
      } else {
        throw new UsageException(
            "seen forget --batch reads no URLs, so it takes no files, and no option but -m");
      }
      tell(directory + ": " + store.info().keys() + " keys are left");
    }

    private boolean hasReadingOptions() {
      return requireNonNull(spec).commandLine().getParseResult().matchedOptions().stream()
          .anyMatch(option -> !List.of("--batch", "--memory").contains(option.longestName()));
    }
  }

  @Command(name = "expire", header = "Forget the keys that were first seen long ago.")
  static final class Expire extends OnAllKeys {
    @Option(
        names = "--older-than",
        paramLabel = "AGE",
        description = "Such as 30d. The units are s, m, h, d and w. Default: the store's age.")
    @Nullable String age;

    @Option(names = "--print", description = "Write the keys before they are forgotten.")
    boolean print;

    @Override
    void run(SeenStore store) throws IOException {
      Duration given = age == null ? null : AgeOption.parse("--older-than", age);
      // This waits for other runs, which may change the store's age.
      store.commit();
      Duration oldest =
          Optional.ofNullable(given)
              .or(store::maxAge)
              .orElseThrow(
                  () ->
                      new UsageException(
                          directory + ": the store has no age, so give --older-than"));
      Instant before = Instant.now().minus(oldest);
      try (Targets targets = new Targets(new Disk(), /* durable= */ true, Stores.notices())) {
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
        long expired = print ? store.expire(before, keys) : store.expire(before);
        tell(directory + ": " + expired + " keys have expired");
      }
    }
  }

  @Command(name = "merge", header = "Add the keys of other stores, with their times.")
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
      try (SeenStore own = SeenStore.inspect(directory, null, Stores.notices());
          SeenStore first = Stores.existing(others.get(0))) {
        return SeenStore.inspect(directory, own.exists() ? null : first.rules(), Stores.notices());
      }
    }

    @Override
    void run(SeenStore store) throws IOException {
      for (Path path : others) {
        try (SeenStore other = Stores.existing(path)) {
          store.checkMerge(other);
        }
      }
      for (Path path : others) {
        try (SeenStore other = Stores.existing(path)) {
          tell(path + ": " + store.merge(other) + " keys were new");
        }
      }
    }
  }

  @Command(name = "import", sortOptions = false, header = "Add what export --times wrote.")
  static final class Import extends OnAllKeys {
    @Parameters(
        index = "1..*",
        paramLabel = "FILE",
        description = "Exports, compressed or not. None, or -, is standard input.")
    List<String> files = new ArrayList<>();

    @Mixin RuleOptions rules = new RuleOptions();

    @Override
    SeenStore open() throws IOException {
      return SeenStore.inspect(directory, rules.rules(), Stores.notices());
    }

    @Override
    void run(SeenStore store) throws IOException {
      for (String file : files.isEmpty() ? List.of("-") : files) {
        String name = file.equals("-") ? "standard input" : file;
        try (InputStream raw =
                file.equals("-") ? System.in : Files.newInputStream(Main.localPath(file));
            InputStream lines =
                Text.open(raw, WindowException.limitOf(Stores.LEAST_MEMORY), 0).stream()) {
          tell(name + ": " + store.merge(lines, name) + " keys were new");
        } catch (IOException e) {
          throw UrlOnceException.about(name, e);
        }
      }
    }
  }
}
