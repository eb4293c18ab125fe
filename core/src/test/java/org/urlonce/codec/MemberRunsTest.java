package org.urlonce.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.junit.jupiter.api.Test;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** Files of many gzip members give the same text, or the same fault, on any number of threads. */
class MemberRunsTest {
  @Test
  void anyMembersGiveTheirText() throws IOException {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      byte[] file = members(random, text);
      assertThat(read(file, 3000 + random.nextInt(200_000), random.nextInt(5)))
          .as("seed " + seed)
          .isEqualTo(text.toByteArray());
    }
  }

  @Test
  void aFaultIsFoundAsAStreamFindsIt() throws IOException {
    int faults = 0;
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      byte[] whole = members(random, new ByteArrayOutputStream());
      byte[] file =
          Arrays.copyOf(
              whole, seed % 2 == 0 ? whole.length : 20 + random.nextInt(whole.length - 20));
      file[20 + random.nextInt(file.length - 20 + 1) - 1] ^= (byte) (1 - seed % 2);
      String expected = outcome(file, 0);
      assertThat(outcome(file, 3)).as("seed " + seed).isEqualTo(expected);
      faults += expected.contains("damaged") ? 1 : 0;
    }
    assertThat(faults).isGreaterThan(100);
  }

  @Test
  void zerosWithMembersAfterThemAreDamage() throws IOException {
    byte[] some = gzip("a\n".getBytes(UTF_8), 6);
    for (int before : List.of(1, 2, 50)) {
      Bytes file = new Bytes();
      IntStream.range(0, 60)
          .forEach(member -> (member == before ? file.add(new byte[512]) : file).add(some));
      for (int threads = 0; threads < 4; threads++) {
        assertThat(outcome(file.toArray(), threads)).contains("damaged", "zeros between");
      }
    }
  }

  @Test
  void wholeMembersAreUnpackedUpToOneThatIsNot() throws IOException {
    byte[] member = gzip("abc".getBytes(UTF_8), 6);
    Slice members = new Slice().set(new Bytes().add(member).add(member).add(member, 0, 12));
    Slice room = Slice.of(new byte[20]);
    WholeMembers.unpack(members, room);
    assertThat(members.length()).isEqualTo(12);
    assertThat(new String(room.array, 0, room.from, UTF_8)).isEqualTo("abcabc");
  }

  /**
   * Makes a file of short, long and empty members, maybe with zeros after them. Some members hold
   * another gzip file uncompressed, so that a member seems to start where none does.
   */
  private static byte[] members(Random random, ByteArrayOutputStream text) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (int member = 0, count = 20 + random.nextInt(100); member < count; member++) {
      byte[] own =
          ("line " + random.nextLong() + "\n")
              .repeat(member == 0 ? 3 : random.nextInt(random.nextInt(10) == 0 ? 3000 : 9))
              .getBytes(UTF_8);
      boolean nests = member > 0 && random.nextInt(8) == 0;
      own = nests ? gzip(own, 6) : own;
      text.write(own);
      file.write(gzip(own, nests || random.nextInt(9) == 0 ? 0 : 6));
    }
    file.write(new byte[random.nextInt(3) == 0 ? random.nextInt(40) : 0]);
    return file.toByteArray();
  }

  private static byte[] gzip(byte[] text, int level) throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    GzipParameters parameters = new GzipParameters();
    parameters.setCompressionLevel(level);
    try (OutputStream out = new GzipCompressorOutputStream(member, parameters)) {
      out.write(text);
    }
    return member.toByteArray();
  }

  private static byte[] read(byte[] file, long memory, int threads) throws IOException {
    try (InputStream text = Text.open(new ByteArrayInputStream(file), memory, threads).stream()) {
      return text.readAllBytes();
    }
  }

  private static String outcome(byte[] file, int threads) {
    try {
      return "text " + Arrays.hashCode(read(file, 50_000, threads));
    } catch (IOException e) {
      return e.toString();
    }
  }
}
