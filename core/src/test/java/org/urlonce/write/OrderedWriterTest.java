package org.urlonce.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.urlonce.Compression;
import org.urlonce.Order;
import org.urlonce.Output;
import org.urlonce.Size;
import org.urlonce.bytes.Bytes;
import org.urlonce.format.Layout;
import org.urlonce.publish.Folder;
import org.urlonce.read.Limits;
import org.urlonce.settings.Writing;
import org.urlonce.work.Workers;

@Timeout(60)
class OrderedWriterTest {
  private static final Limits LIMITS = new Limits(64, 1024, 1024, 1 << 20, 4);
  private static final int TICKETS = 300;

  private final Map<String, ByteArrayOutputStream> files = new ConcurrentSkipListMap<>();
  private final Folder folder =
      name -> files.computeIfAbsent(name, any -> new ByteArrayOutputStream());
  private final String all =
      IntStream.range(0, TICKETS)
          .mapToObj(ticket -> line(ticket).repeat(ticket % 40))
          .collect(Collectors.joining());

  @Test
  void theTextOfManyThreadsComesOutInTheOrderOfItsTicketsUnderOneHeader() throws IOException {
    write(Router.single(Compression.NONE, () -> new Bytes().add('#').add('\n')));
    assertThat(files).containsOnlyKeys("");
    assertThat(files.get("").toString(US_ASCII)).isEqualTo("#\n" + all);
  }

  @Test
  void partsHoldAsManyWholeRecordsAsFit() throws IOException {
    Output.PartsOutput parts =
        (Output.PartsOutput) Output.parts(Path.of("out"), new Size(1003), Compression.NONE);
    Writing writing =
        new Writing(parts, Order.INPUT, false, false, false, false, false, null, null, null);
    write(Router.parts(parts, Renderer.of(writing, List.of(), Layout::ofLines)));
    List<String> texts = files.values().stream().map(file -> file.toString(US_ASCII)).toList();
    assertThat(String.join("", texts)).isEqualTo(all);
    assertThat(texts.subList(0, texts.size() - 1))
        .isNotEmpty()
        .allMatch(text -> text.length() == 1000);
  }

  private void write(Router router) throws IOException {
    try (OrderedWriter output = new OrderedWriter(folder, router, LIMITS.threads(), LIMITS)) {
      Supplier<OrderedWriter.Writer> writers = output.start(LIMITS.bufferBytes());
      Workers.share(
          LIMITS.threads(),
          TICKETS,
          claims -> {
            OrderedWriter.Writer writer = writers.get();
            claims.forEach(
                ticket -> {
                  writer.begin(ticket, null);
                  for (int record = 0; record < ticket % 40; record++) {
                    writer.text(null).add(line(ticket).getBytes(US_ASCII));
                    writer.endRecord();
                  }
                  writer.end();
                });
          });
      output.finish();
    }
  }

  private static String line(int ticket) {
    return 1000 + ticket + "\n";
  }
}
