package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

@Timeout(60)
class ShardsTest {
  private static final String URLS = "https://a.example/1\nhttps://a.example/2\n";

  @TempDir Path folder;

  @Test
  void aShardThatLosesNothingIsCopied() throws IOException {
    Path first = shard("0", URLS);
    shard("1", URLS + "https://b.example/\n");
    UrlOnce.run(job().build());
    assertThat(output("0")).hasSameBinaryContentAs(first);
    assertThat(Files.isSameFile(output("0"), first)).isFalse();
    assertThat(Fixtures.read(output("1"), Compression.GZIP)).isEqualTo("https://b.example/\n");
  }

  static Stream<String> untidy() {
    return Stream.of(
        " " + URLS,
        URLS.replace("\n", "\r\n"),
        URLS.replace("1\n", "1\n\n"),
        URLS + "\n",
        URLS.strip(),
        "\u00ef\u00bb\u00bf" + URLS,
        new String(URLS.getBytes(UTF_16), ISO_8859_1));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("untidy")
  void oneThatNeedsAnotherChangeIsWrittenAgain(String text) throws IOException {
    shard("0", text);
    UrlOnce.run(job().build());
    assertThat(Fixtures.read(output("0"), Compression.GZIP)).isEqualTo(URLS);
  }

  /** Each shard's read stops halfway until all have got there, so each needs its own thread. */
  @Test
  void noShardWaitsForAnother() throws IOException {
    int shards = 32;
    String text = Fixtures.urls(40_000, 40_000);
    for (int index = 0; index < shards; index++) {
      shard("" + index, text);
    }
    long half = Files.size(folder.resolve("in/0.gz")) / 2;
    Set<FileChannel> halfway = ConcurrentHashMap.newKeySet();
    CountDownLatch firstRead = new CountDownLatch(shards);
    Disk disk =
        new Disk() {
          @Override
          public int read(FileChannel file, long position, ByteBuffer into) throws IOException {
            boolean crosses = position <= half && half < position + into.remaining();
            if (crosses && file.size() / 2 == half && halfway.add(file)) {
              firstRead.countDown();
              try {
                assertThat(firstRead.await(20, TimeUnit.SECONDS)).isTrue();
              } catch (InterruptedException e) {
                throw new InterruptedIOException();
              }
            }
            return super.read(file, position, into);
          }
        };
    Engine.run(
        job().threads(shards).memory(Size.mebibytes(1024)).build().settings(),
        disk,
        KeyHash::random);
    assertThat(firstRead.getCount()).isZero();
    assertThat(Fixtures.read(output("0"), Compression.GZIP)).isEqualTo(text);
    assertThat(Fixtures.read(output("9"), Compression.GZIP)).isEmpty();
  }

  /** Writes a gzip shard at level 0, so that a test can tell a copy from a recompressed file. */
  private Path shard(String name, String text) throws IOException {
    Path file = Files.createDirectories(folder.resolve("in")).resolve(name + ".gz");
    GzipParameters stored = new GzipParameters();
    stored.setCompressionLevel(0);
    try (OutputStream out =
        new GzipCompressorOutputStream(
            new BufferedOutputStream(Files.newOutputStream(file)), stored)) {
      out.write(text.getBytes(ISO_8859_1));
    }
    return file;
  }

  private JobBuilder job() {
    return Job.builder()
        .input(Input.file(folder.resolve("in")))
        .output(Output.directory(folder.resolve("out")))
        .tempDirectory(folder);
  }

  private Path output(String name) {
    return folder.resolve("out/" + name + ".gz");
  }
}
