package org.urlonce.publish;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.Listener;
import org.urlonce.Output;
import org.urlonce.UsageException;
import org.urlonce.disk.Disk;

class TargetsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void outputsAppearWholeAtTheCommitOrNotAtAll(boolean commits) throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    Path directory = folder.resolve("directory");
    try (Targets targets = new Targets(new Disk(), /* durable= */ true, Listener.SILENT)) {
      write(targets.open(Output.file(file)), "");
      write(targets.open(Output.directory(directory)), "below/part");
      targets.prepare();
      assertThat(file).hasContent("old");
      assertThat(directory).doesNotExist();
      if (commits) {
        targets.commit();
      }
    }
    assertThat(file).hasContent(commits ? "new" : "old");
    try (Stream<Path> left = Files.walk(folder)) {
      assertThat(left.filter(Files::isRegularFile))
          .containsExactlyInAnyOrderElementsOf(
              commits ? List.of(file, directory.resolve("below/part")) : List.of(file));
    }
  }

  @Test
  void twoOutputsCannotGoToOnePlace() throws IOException {
    try (Targets targets = new Targets(new Disk(), /* durable= */ false, Listener.SILENT)) {
      targets.open(Output.file(folder.resolve("out")));
      assertThatThrownBy(() -> targets.open(Output.file(folder.resolve("./out"))))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("same place");
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static void write(Target target, String name) throws IOException {
    try (OutputStream out = target.create(name)) {
      out.write("new".getBytes(US_ASCII));
    }
  }
}
