package org.urlonce.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.UsageException;
import org.urlonce.bytes.Heap;
import org.urlonce.server.Endpoint;
import org.urlonce.server.Server;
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
  private static final Size JVM = Size.mebibytes(60);

  /** The launcher's young generation. It is resident even at the moments when it is empty. */
  private static final Size YOUNG = Size.mebibytes(16);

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

  @Mixin AgeOption age = new AgeOption();

  @Mixin RuleOptions rules = new RuleOptions();
  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin HelpOptions help = new HelpOptions();

  @Override
  public void run() throws IOException {
    if (socket == null && listen == null) {
      throw new UsageException("seen serve needs --socket or --listen");
    } else if (listen != null && passwordFile == null) {
      throw new UsageException("--listen needs --password-file, since others can reach a port");
    }
    InetSocketAddress port = listen == null ? null : address(listen);
    byte[] password = passwordFile == null ? null : password(passwordFile);
    Size forStore =
        new Size(Stores.checkMemory(memory.size()).bytes() - JVM.bytes() - Server.HEAP.bytes());
    String holder =
        "urlonce seen serve (process "
            + ProcessHandle.current().pid()
            + ", at "
            + (socket == null ? listen : socket.toAbsolutePath())
            + ")";
    Listener notices = Stores.notices();
    try (Heap.Limit heap = new Heap.Limit();
        SeenStore store = SeenStore.serve(directory, rules.rules(), notices, holder, forStore);
        Endpoint atSocket = socket == null ? null : Endpoint.socket(socket);
        Endpoint atPort = port == null ? null : Endpoint.port(port)) {
      List<Endpoint> endpoints = Stream.of(atSocket, atPort).filter(Objects::nonNull).toList();
      heap.set(Server.HEAP.bytes() - YOUNG.bytes());
      Stores.setAge(store, age);
      store.warmUp();
      try (Server server =
          new Server(store, endpoints, name, password, notices, () -> Heap.makeRoom(0))) {
        Signals.letFinish();
        Terminal.say(
            directory
                + ": serving "
                + store.size()
                + " keys as the set '"
                + name
                + "' at "
                + endpoints.stream().map(Endpoint::address).collect(Collectors.joining(" and ")));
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
