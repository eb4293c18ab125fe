package org.urlonce.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;

/**
 * Where a server listens.
 *
 * @param address where clients connect: HOST:PORT, or the socket's path
 * @param socket the file that is removed at the end, or null for a port
 * @param identity the socket file's key in the file system, which tells it from a socket that
 *     another server has made under the same name
 */
public record Endpoint(
    ServerSocketChannel channel, String address, @Nullable Path socket, @Nullable Object identity)
    implements Closeable {
  private static final int BACKLOG = 1024;
  private static final int LONGEST_PATH = 100;
  private static final int FILE_TYPE = 0xF000;
  private static final int SOCKET = 0xC000;

  /** Listens at HOST:PORT. */
  public static Endpoint port(InetSocketAddress address) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open();
    try {
      InetSocketAddress bound =
          (InetSocketAddress) channel.bind(address, BACKLOG).getLocalAddress();
      return new Endpoint(channel, bound.getHostString() + ":" + bound.getPort(), null, null);
    } catch (IOException e) {
      channel.close();
      throw UrlOnceException.about(address.getHostString() + ":" + address.getPort(), e);
    }
  }

  /**
   * Listens at a Unix socket that only its owner can use. The socket is made in a private folder
   * and moved out once its permissions are set, so other users can never connect.
   */
  public static Endpoint socket(Path path) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      makeRoom(path);
      Path folder = privateFolder(path);
      try {
        Path made = folder.resolve("s");
        channel.bind(UnixDomainSocketAddress.of(made), BACKLOG);
        Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rw-------"));
        Files.move(made, path);
      } finally {
        FileUtils.deleteQuietly(folder.toFile());
      }
      return new Endpoint(channel, path.toString(), path, identityOf(path));
    } catch (IOException e) {
      channel.close();
      throw UrlOnceException.about(path, e);
    }
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      if (socket != null && Objects.equals(identity, identityOf(socket))) {
        Files.deleteIfExists(socket);
      }
    }
  }

  /**
   * Makes a folder that only the owner can enter. Its name is short, because the length of a
   * socket's whole path is limited.
   */
  private static Path privateFolder(Path beside) throws IOException {
    for (int number = 0; ; number++) {
      try {
        return Files.createDirectory(
            beside.resolveSibling("." + number),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } catch (FileAlreadyExistsException taken) {
        // Try the next number.
      }
    }
  }

  private static @Nullable Object identityOf(Path file) throws IOException {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    } catch (NoSuchFileException removed) {
      return null;
    }
  }

  /**
   * Removes a socket that a dead server has left at the path. Fails if anything else is there, or
   * if the path is too long for clients to connect to.
   */
  private static void makeRoom(Path path) throws IOException {
    if (path.toString().getBytes(UTF_8).length > LONGEST_PATH) {
      throw new IOException("a socket's path may have up to " + LONGEST_PATH + " bytes");
    } else if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return;
    } else if (((int) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS) & FILE_TYPE)
        != SOCKET) {
      throw new IOException("this is there already, and is no socket");
    }
    try {
      SocketChannel.open(UnixDomainSocketAddress.of(path)).close();
    } catch (ConnectException dead) {
      Files.delete(path);
      return;
    }
    throw new IOException("another server is listening there");
  }
}
