package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Heap;
import org.urlonce.cli.serve.Door;
import org.urlonce.cli.serve.Server;
import org.urlonce.store.SeenStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the server, until a signal stops it. */
@Command(
    name = "serve",
    sortOptions = false,
    header = "Answer Redis clients, to whom the store is one set of URLs.")
final class ServeCommand implements Action {
  /** The JVM's own memory, beside its heap. */
  private static final Size JVM = Size.mebibytes(76);

  private static final int LONGEST_PASSWORD = 1024;

  @Parameters(paramLabel = "DIR", description = "The store. It is made if need be.")
  Path directory = Path.of("");

  @Option(
      names = "--socket",
      paramLabel = "PATH",
      description = "Listen at this Unix socket, which only you can use.")
  @Nullable Path socket;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Listen at this port. It needs --password-file.")
  @Nullable String listen;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Clients must give the password that is in this file.")
  @Nullable Path passwordFile;

  @Option(names = "--name", paramLabel = "NAME", description = "Of the set. Default: seen.")
  String name = "seen";

  @Option(
      names = "--max-age",
      paramLabel = "AGE",
      description = "A URL is new again so long after it was first seen, such as 30d.")
  @Nullable String maxAge;

  @Mixin RuleOptions rules = new RuleOptions();
  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() throws IOException {
    if ((socket == null) == (listen == null)) {
      throw new UsageException("seen serve needs either --socket or --listen");
    } else if (listen != null && passwordFile == null) {
      throw new UsageException("--listen needs --password-file, since others can reach a port");
    }
    InetSocketAddress port = listen == null ? null : address(listen);
    Duration age = maxAge == null ? null : SeenCommand.age("--max-age", maxAge);
    byte[] password = passwordFile == null ? null : password(passwordFile);
    Size forStore =
        new Size(
            SeenCommand.checkMemory(memory.size()).bytes() - JVM.bytes() - Server.HEAP.bytes());
    String holder =
        "urlonce seen serve (process "
            + ProcessHandle.current().pid()
            + ", at "
            + (socket == null ? listen : socket.toAbsolutePath())
            + ")";
    Listener notices = SeenCommand.notices();
    try (Heap.Limit heap = new Heap.Limit();
        SeenStore store = SeenStore.hold(directory, rules.rules(), notices, holder, forStore);
        Door door = port == null ? Door.socket(requireNonNull(socket)) : Door.port(port)) {
      heap.set(Server.HEAP.bytes());
      if (age != null) {
        store.setMaxAge(age);
      }
      store.warmUp();
      try (Server server = new Server(store, door.channel(), name, password, notices)) {
        Signals.letFinish();
        Terminal.say(
            directory
                + ": serving "
                + store.size()
                + " keys as the set '"
                + name
                + "' at "
                + door.address());
        server.run();
      }
    }
  }

  private static InetSocketAddress address(String text) {
    Matcher parts = Pattern.compile("(.+):(\\d{1,5})").matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
      throw new UsageException(
          "--listen takes a host and a port, such as 127.0.0.1:6379, not '" + text + "'");
    }
    InetSocketAddress address =
        new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    if (address.isUnresolved()) {
      throw new UsageException("--listen: there is no host '" + parts.group(1) + "'");
    }
    return address;
  }

  private static byte[] password(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      List<String> lines =
          new String(in.readNBytes(LONGEST_PASSWORD + 3), ISO_8859_1)
              .lines()
              .filter(line -> !line.isBlank())
              .toList();
      if (lines.size() != 1 || lines.get(0).length() > LONGEST_PASSWORD) {
        throw new IOException(
            "a password file must hold one line, of up to " + LONGEST_PASSWORD + " bytes");
      }
      return lines.get(0).getBytes(ISO_8859_1);
    } catch (IOException e) {
      throw UrlOnceException.about(file, e);
    }
  }
}
