package org.urlonce.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.store.SeenStoreTest.export;
import static org.urlonce.store.SeenStoreTest.run;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.urlonce.Listener;
import org.urlonce.Size;
import org.urlonce.bytes.Bytes;
import org.urlonce.bytes.Slice;

/** Changes that reach a served store from another handle. */
@Timeout(120)
class GuestTransactionTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @TempDir Path folder;

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  @Test
  void aGuestSeesWhatClientsHaveNotCommittedAndTheyWhatItHas() throws Exception {
    List<String> many =
        IntStream.range(0, 20_000).mapToObj(n -> "https://example.com/" + n).toList();
    try (SeenStore server = serve()) {
      server.add(many.get(0));
      assertThat(whileServed(server, guest -> run(guest.history("night"), many)))
          .isEqualTo(many.subList(1, many.size()));
      assertThat(server.addAll(many)).isEmpty();
      whileServed(
          server,
          guest -> {
            guest.setMaxAge(Duration.ofDays(1));
            guest.add("from a program");
            guest.commit();
            server.add("from a client");
            guest.forget("from a client");
            guest.commit();
            assertThat(guest.contains("from a program")).isTrue();
            assertThat(guest.forgetBatch("night")).isEqualTo(19_999);
            return List.of();
          });
      assertThat(server.maxAge()).contains(Duration.ofDays(1));
      assertThat(server.size()).isEqualTo(2);
    }
    assertThat(export(folder)).containsExactly("from a program", many.get(0));
  }

  @Test
  void aKeyThatAClientAddsAgainDoesNotExpire() throws Exception {
    AgeTest.fill(folder, "a\t2020-01-01T00:00:00Z\nb\t2020-01-01T00:00:00Z");
    try (SeenStore server = serve()) {
      server.setMaxAge(Duration.ofDays(1));
      OutputStream client =
          new ByteArrayOutputStream() {
            @Override
            public void flush() throws IOException {
              assertThat(server.add("a")).isTrue();
            }
          };
      assertThat(whileServed(server, guest -> List.of(guest.expire(Instant.now(), client))))
          .containsExactly(1L);
    }
    assertThat(export(folder)).containsExactly("a");
  }

  @Test
  void aGuestWhoseServerStopsMakesItsChangesAndLetsTheNextServerIn() throws Exception {
    SeenStore first = serve();
    Future<SeenStore> opening = threads.submit(() -> SeenStore.open(folder));
    while (!opening.isDone()) {
      first.takeChanges();
    }
    try (SeenStore guest = opening.get()) {
      first.close();
      guest.add("a");
      guest.commit();
      try (SeenStore second = serve()) {
        assertThat(second.contains("a")).isTrue();
      }
    }
  }

  @Test
  void changesThatAreDamagedOrStaleAreNotMade() throws Exception {
    ChangeFile.Part part = new ChangeFile.Part();
    part.add(Change.to(Slice.of(new byte[] {'a'}), Stamp.of(1)));
    byte[] sound = new Bytes().add(ChangeFile.header(null)).add(part.take()).toArray();
    Inbox inbox = new Inbox(new Folder(folder));
    try (SeenStore server = serve()) {
      for (int at = 0; at < sound.length; at += at == 7 ? 9 : 1) {
        byte[] damaged = sound.clone();
        damaged[at] ^= 1;
        Files.write(folder.resolve(Inbox.CHANGES), damaged);
        assertThat(server.takeChanges()).isFalse();
        assertThatThrownBy(inbox::takeAnswer).hasMessageContaining("could not make the change");
      }
      Files.write(folder.resolve(Inbox.CHANGES), sound);
    }
    try (SeenStore server = serve()) {
      assertThat(server.takeChanges()).isFalse();
      assertThat(server.size()).isZero();
      Files.write(folder.resolve(Inbox.CHANGES), sound);
      assertThat(server.takeChanges()).isTrue();
      assertThat(server.contains("a")).isTrue();
    }
  }

  @Test
  void aHolderThatDoesNotServeAndASecondServerAreRefused() throws IOException {
    try (SeenStore unused =
        SeenStore.hold(folder, null, Listener.SILENT, "a holder", Tuning.MEMORY)) {
      assertThatThrownBy(() -> SeenStore.open(folder))
          .hasMessageContaining("a holder has this store");
    }
    try (SeenStore unused = serve()) {
      assertThatThrownBy(this::serve).hasMessageContaining("a server has this store");
    }
  }

  @Test
  void aLookupThatWasStartedEarlySeesWhatHasHappenedSince() throws Exception {
    try (SeenStore server = serve()) {
      Random random = new Random(1);
      Set<String> model = new HashSet<>();
      for (int round = 0; round < 100; round++) {
        List<String> urls = random.ints(50, 0, 60).mapToObj(Integer::toString).toList();
        List<Lookup> lookups = new ArrayList<>();
        for (String url : urls) {
          lookups.add(server.lookUp(url.getBytes(UTF_8)));
        }
        for (int i = 0; i < urls.size(); i++) {
          boolean adds = random.nextBoolean();
          assertThat(adds ? lookups.get(i).add() : lookups.get(i).forget())
              .isEqualTo(adds ? model.add(urls.get(i)) : model.remove(urls.get(i)));
          if (i % 20 == 10) {
            server.commit();
          }
        }
      }
    }
  }

  private SeenStore serve() throws IOException {
    SeenStore server =
        SeenStore.serve(folder, null, Listener.SILENT, "a server", Size.mebibytes(97));
    server.warmUp();
    return server;
  }

  private <T> List<T> whileServed(SeenStore server, IOFunction<SeenStore, List<T>> command)
      throws Exception {
    Future<List<T>> result =
        threads.submit(
            () -> {
              try (SeenStore guest = SeenStore.inspect(folder, null, Listener.SILENT)) {
                return command.apply(guest);
              }
            });
    while (!result.isDone()) {
      server.takeChanges();
    }
    return result.get();
  }
}
