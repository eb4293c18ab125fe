package org.urlonce.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.Job;
import org.urlonce.JobBuilder;
import org.urlonce.Listener;
import org.urlonce.Totals;
import org.urlonce.UrlOnce;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.store.SeenStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** All that the command does with a store. No other class loads the store's. */
@Command(
    name = "seen",
    header = "Look after a store that --seen has made.",
    subcommands = {
      SeenCommand.Info.class,
      SeenCommand.Verify.class,
      SeenCommand.Export.class,
      SeenCommand.Forget.class,
      SeenCommand.Expire.class
    })
final class SeenCommand implements Action {

  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() {
    throw new UsageException("seen needs an action: info, verify, export, forget or expire");
  }

  /** Runs a job that writes only what is new to a store. */
  static Totals runWith(
      Path directory, @Nullable UrlRules rules, boolean dryRun, JobBuilder job, Listener listener)
      throws IOException {
    try (SeenStore store = SeenStore.inspect(directory, rules, listener)) {
      // This also finds wrong usage before any wait for the store.
      Job dry = job.seen(store.dryRun()).build();
      if (dryRun) {
        return UrlOnce.run(dry);
      }
    }
    try (SeenStore store = SeenStore.open(directory, rules, listener)) {
      return UrlOnce.run(job.seen(store.history()).build());
    }
  }

  /** An action on a store that must exist. */
  abstract static class OnStore implements Action {
    @Parameters(index = "0", paramLabel = "DIR", description = "The store.")
    Path directory = Path.of("");

    @Mixin HelpOptions help = new HelpOptions();

    abstract void run(SeenStore store) throws IOException;

    @Override
    public void run() throws IOException {
      try (SeenStore store =
          SeenStore.inspect(directory, null, new Progress(false, Terminal::draw))) {
        if (!store.exists()) {
          throw new UrlOnceException(directory + ": there is no store here");
        }
        run(store);
      }
    }

    static void tell(String message) {
      if (Terminal.isAt("err")) {
        Terminal.say(message);
      }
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
  static final class Verify extends OnStore {
    @Override
    void run(SeenStore store) throws IOException {
      tell(directory + ": all " + store.verify() + " keys are sound");
    }
  }

  @Command(name = "export", header = "Write every key, in byte order.")
  static final class Export extends OnStore {
    @Override
    void run(SeenStore store) throws IOException {
      Terminal.write(store::export);
    }
  }

  @Command(name = "forget", sortOptions = false, header = "Make these URLs new again.")
  static final class Forget extends OnStore {
    @Parameters(
        index = "1..*",
        paramLabel = "FILE",
        description = "Files of URLs. None, or -, is standard input.")
    List<Path> files = new ArrayList<>();

    @Mixin InputOptions input = new InputOptions();
    @Mixin ResourceOptions resources = new ResourceOptions();

    @Override
    void run(SeenStore store) throws IOException {
      JobBuilder job = resources.applyTo(Job.builder()).seen(store.forgetting());
      input.applyTo(job, files.stream().map(Terminal::input).toList());
      UrlOnce.run(job.output(Terminal.nowhere()).build());
      tell(directory + ": " + store.info().keys() + " keys are left");
    }
  }

  @Command(name = "expire", header = "Forget the keys that were first seen long ago.")
  static final class Expire extends OnStore {
    @Option(
        names = "--older-than",
        required = true,
        paramLabel = "AGE",
        description = "Such as 30d. The units are s, m, h, d and w.")
    String age = "";

    @Override
    void run(SeenStore store) throws IOException {
      Matcher parts = Pattern.compile("(\\d{1,9})([smhdw])").matcher(age);
      if (!parts.matches()) {
        throw new UsageException(
            "--older-than takes a number and s, m, h, d or w, such as 30d, not '" + age + "'");
      }
      long unit =
          Map.of("s", 1, "m", 60, "h", 3600, "d", 86_400, "w", 604_800)
              .getOrDefault(parts.group(2), 0);
      tell(
          directory
              + ": "
              + store.expire(Instant.now().minusSeconds(unit * Long.parseLong(parts.group(1))))
              + " keys have expired");
    }
  }
}
