package org.urlonce.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.urlonce.Ignore;
import org.urlonce.Input;
import org.urlonce.Job;
import org.urlonce.Output;
import org.urlonce.UrlNormalizer;
import org.urlonce.UrlOnce;
import org.urlonce.UrlRules;
import org.urlonce.store.SeenStore;

/** The library's three ways in, as a program would call them on a list of URLs. */
public final class JavaCalls {
  private static final int URLS_PER_COMMIT = 10_000;

  private JavaCalls() {}

  /** Takes "run", "normalize" or "add", and the list. It writes to {@code out}. */
  public static void main(String[] args) throws IOException {
    Path in = Path.of(args[1]);
    Path out = Path.of("out");
    switch (args[0]) {
      case "run" ->
          UrlOnce.run(
              Job.builder()
                  .input(Input.file(in))
                  .output(Output.file(out))
                  .tempDirectory(Path.of("."))
                  .build());
      case "normalize" -> normalize(in, out);
      default -> add(in, out);
    }
  }

  private static void normalize(Path in, Path out) throws IOException {
    UrlNormalizer normalizer =
        new UrlNormalizer(UrlRules.NORMALIZE.ignoring(Ignore.TRACKING, Ignore.FRAGMENT));
    try (Stream<String> urls = Files.lines(in, ISO_8859_1)) {
      Files.writeString(out, urls.mapToLong(url -> normalizer.key(url).length()).sum() + "\n");
    }
  }

  private static void add(Path in, Path out) throws IOException {
    try (SeenStore store = SeenStore.open(out);
        BufferedReader urls = Files.newBufferedReader(in, ISO_8859_1)) {
      long count = 0;
      for (String url; (url = urls.readLine()) != null; ) {
        if (store.add(url) && ++count % URLS_PER_COMMIT == 0) {
          store.commit();
        }
      }
      store.commit();
    }
  }
}
