package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.urlonce.bytes.KeyHash;
import org.urlonce.run.Engine;

/** Each sync that keeps data safe. Without any one of them, one of these fails. */
@Timeout(60)
class PowerCutTest {
  private final MemoryHistory history = new MemoryHistory(UrlRules.BYTES, List.of());
  private final List<Map<String, String>> atCommits = new CopyOnWriteArrayList<>();
  @TempDir Path root;
  private Path input;
  private PowerCutDisk disk;

  @BeforeEach
  void makeInput() throws IOException {
    input =
        Files.writeString(
            Files.createDirectories(root.resolve("in/sub")).resolve("list"), "a\nb\na\n");
    Files.writeString(root.resolve("in/more"), "c\n");
    Files.createFile(root.resolve("redirected"));
    disk = new PowerCutDisk(root);
    history.beforeCommit = () -> atCommits.add(disk.survivors());
  }

  @Test
  void aFileThatIsReplacedIsNeverLeftEmpty() throws IOException {
    List<String> afterRenames = new ArrayList<>();
    disk.afterRename = () -> afterRenames.add(disk.contentOf(input));
    Engine.run(
        Job.builder().input(Input.file(input)).output(Output.file(input)).build().settings(),
        disk,
        KeyHash::random);
    assertThat(afterRenames).containsExactly("a\nb\n");
  }

  @Test
  void aFileIsDurableBeforeItsKeysAreCommitted() throws IOException {
    run(Input.file(input), Output.file(root.resolve("out")));
    assertThat(atCommits.get(0)).containsEntry("out", "a\nb\n");
  }

  @Test
  void soIsADirectoryWithAllThatIsInIt() throws IOException {
    run(Input.file(root.resolve("in")), Output.directory(root.resolve("out")));
    assertThat(atCommits.get(0))
        .containsEntry("out/more", "c\n")
        .containsEntry("out/sub/list", "a\nb\n");
  }

  @Test
  void soIsARedirectedStreamAtEachPauseAndAtTheEnd() throws IOException {
    PipedOutputStream feed = new PipedOutputStream();
    Input pipe = Input.stream("pipe", new PipedInputStream(feed));
    feed.write("a\n".getBytes(UTF_8));
    history.beforeCommit =
        () -> {
          atCommits.add(disk.survivors());
          if (atCommits.size() == 1) {
            feed.write("b\n".getBytes(UTF_8));
            feed.close();
          }
        };
    try (FileOutputStream out = new FileOutputStream(root.resolve("redirected").toFile())) {
      disk.track(out, root.resolve("redirected"));
      run(pipe, Output.stream("out", out));
    }
    assertThat(atCommits.get(0)).containsEntry("redirected", "a\n");
    assertThat(atCommits.get(atCommits.size() - 1)).containsEntry("redirected", "a\nb\n");
  }

  private void run(Input from, Output to) throws IOException {
    Engine.run(
        Job.builder().input(from).seen(history).output(to).build().settings(),
        disk,
        KeyHash::random);
  }
}
