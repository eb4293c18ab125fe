package org.urlonce.cli.serve;

import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.UrlOnceException;

/**
 * Where a server listens.
 *
 * @param socket the file that is removed at the end, or null for a port
 */
public record Door(ServerSocketChannel channel, @Nullable Path socket) implements Closeable {
  private static final int BACKLOG = 1024;
  private static final int FILE_TYPE = 0xF000;
  private static final int SOCKET = 0xC000;

  /** Listens at HOST:PORT. */
  public static Door port(InetSocketAddress address) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open();
    try {
      return new Door(channel.bind(address, BACKLOG), null);
    } catch (IOException e) {
      channel.close();
      throw UrlOnceException.about(address.getHostString() + ":" + address.getPort(), e);
    }
  }

  /**
   * Listens at a socket for its owner alone. It is made in a private folder, so it never is for
   * more.
   */
  public static Door socket(Path path) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    Path folder =
        path.resolveSibling(
            "." + Long.toString(ProcessHandle.current().pid(), Character.MAX_RADIX));
    try {
      removeDead(path);
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      try {
        Path made = folder.resolve("s");
        channel.bind(UnixDomainSocketAddress.of(made), BACKLOG);
        Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rw-------"));
        Files.move(made, path);
      } finally {
        FileUtils.deleteQuietly(folder.toFile());
      }
      return new Door(channel, path);
    } catch (IOException e) {
      channel.close();
      throw UrlOnceException.about(path, e);
    }
  }

  /** What a client must be told. */
  public String address() throws IOException {
    return channel.getLocalAddress() instanceof InetSocketAddress port
        ? port.getHostString() + ":" + port.getPort()
        : String.valueOf(socket);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      if (socket != null) {
        Files.deleteIfExists(socket);
      }
    }
  }

  private static void removeDead(Path path) throws IOException {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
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
