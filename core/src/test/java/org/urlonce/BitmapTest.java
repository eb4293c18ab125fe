package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.urlonce.bytes.KeyHash;
import org.urlonce.bytes.Slice;

/** The one lossy method. */
class BitmapTest {
  private static final String URLS = Fixtures.urls(90_000, 60_000);

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 18, 21})
  void itKeepsTheFirstKeyOfEachHashInOnePassOrInRanges(int bits) throws IOException {
    Set<Long> hashes = new HashSet<>();
    String expected =
        URLS.lines()
            .filter(
                url ->
                    hashes.add(KeyHash.seeded(0).of(Slice.of(url.getBytes(UTF_8))) >>> (64 - bits)))
            .map(url -> url + "\n")
            .collect(Collectors.joining());
    for (Size memory : List.of(Size.mebibytes(64), Size.kibibytes(32))) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      Totals totals = UrlOnce.run(job(bits, memory).output(Output.stream("out", out)).build());
      assertThat(out.toString(UTF_8)).isEqualTo(expected);
      assertThat(totals.tempBytes() > 0).isEqualTo((1L << bits) / 8 >= memory.bytes());
      if (bits >= 18) {
        assertThat((double) totals.estimatedLoss() / (60_000 - hashes.size())).isBetween(0.9, 1.1);
      }
    }
  }

  @Test
  void tooManyPassesAreRefusedNamingAMemoryThatWillDo() throws IOException {
    String message =
        catchThrowable(() -> Fixtures.outputOf(job(30, Size.mebibytes(1)))).getMessage();
    Size needed = Size.parse(message.replaceAll(".*--memory (\\S+).*", "$1"));
    assertThat(Fixtures.outputOf(job(30, needed)).lines().count()).isBetween(59_990L, 60_000L);
  }

  private static JobBuilder job(int bits, Size memory) {
    return Fixtures.reading("in", URLS).method(Method.BITMAP).bitmapBits(bits).memory(memory);
  }
}
