package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class LookupTest {
  @Test
  void eachUrlIsWrittenAsItCameWithTheTimeOfItsKey() throws IOException {
    UrlRules rules = UrlRules.BYTES.ignoring(Ignore.FRAGMENT);
    MemoryHistory history = new MemoryHistory(rules, List.of("https://a.com/"));
    history.remembers = false;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    JobBuilder job =
        Fixtures.reading("in", "https://b.com/\nhttps://a.com/#top\nhttps://b.com/\n")
            .output(Output.stream("out", out))
            .seen(history);
    UrlOnce.lookUp(job.build());
    assertThat(out.toString(UTF_8))
        .isEqualTo(
            "https://b.com/\t-\nhttps://a.com/#top\t1970-01-01T00:00:01.000Z\nhttps://b.com/\t-\n");
    assertThatThrownBy(() -> UrlOnce.lookUp(job.count(true).build()))
        .isInstanceOf(UsageException.class);
  }
}
