package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.urlonce.UrlOnceException;

/**
 * The two files in a store's folder through which a guest and a server talk. So just those who may
 * write the folder can hand over a change. One guest at a time has the turn.
 *
 * <p>The guest renames its {@link ChangeFile} to {@link #CHANGES}. The server makes the changes,
 * writes {@link #ANSWER}, and then removes the first file. The answer is one line: by how many keys
 * the store has grown, or "!" and an error message.
 */
record Inbox(Folder folder) {
  static final String CHANGES = "change";
  static final String ANSWER = "change.done";

  private static final int LONGEST_ANSWER = 4 << 10;

  boolean isFull() {
    return Files.isRegularFile(changes(), LinkOption.NOFOLLOW_LINKS);
  }

  void put(Path file) throws IOException {
    Files.deleteIfExists(answer());
    folder.share(file);
    Files.move(file, changes(), StandardCopyOption.ATOMIC_MOVE);
  }

  ChangeFile open() throws IOException {
    return new ChangeFile(Files.newInputStream(changes(), LinkOption.NOFOLLOW_LINKS));
  }

  void answer(long growth) throws IOException {
    reply(Long.toString(growth));
  }

  void refuse(String cause) throws IOException {
    reply("!" + cause);
  }

  /** Returns by how many keys the store has grown, or throws the server's error. */
  long takeAnswer() throws IOException {
    String line = "";
    if (Files.exists(answer())) {
      try (InputStream in = Files.newInputStream(answer(), LinkOption.NOFOLLOW_LINKS)) {
        line = new String(in.readNBytes(LONGEST_ANSWER), UTF_8);
      }
      Files.delete(answer());
    }
    if (line.matches("-?\\d{1,18}\n")) {
      return Long.parseLong(line.strip());
    }
    throw new UrlOnceException(
        folder.path()
            + ": its server could not make the change ("
            + (line.startsWith("!") ? line.substring(1).strip() : "see the server's messages")
            + ")");
  }

  /** Removes what a guest and a server that were both killed have left. */
  void clear() throws IOException {
    Files.deleteIfExists(changes());
    Files.deleteIfExists(answer());
  }

  private void reply(String line) throws IOException {
    try {
      Files.deleteIfExists(answer());
      Files.writeString(answer(), line + "\n", StandardOpenOption.CREATE_NEW);
      folder.share(answer());
    } finally {
      Files.deleteIfExists(changes());
    }
  }

  private Path changes() {
    return folder.path().resolve(CHANGES);
  }

  private Path answer() {
    return folder.path().resolve(ANSWER);
  }
}
