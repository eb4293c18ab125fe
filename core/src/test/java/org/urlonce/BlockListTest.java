package org.urlonce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.urlonce.Fixtures.outputOf;
import static org.urlonce.Fixtures.reading;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A line of a block list covers what it says: no more, and no less. */
@Timeout(60)
class BlockListTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "One.example~http://one.example/ x.one.example/a ftp://one.example.:21~http://phone.example/ /one.example",
        ".one.example.~http://one.example/~http://example/",
        "*.b\u00c3\u00bccher.example~http://xn--bcher-kva.example/~http://bucher.example/",
        "127.0.0.1\tlocalhost one.example # why~http://a.localhost/ http://one.example/~http://127.0.0.1/",
        "fe80::1%lo0 dev~http://dev/~https://go.dev/",
        "https://me@One.example/~http://www.one.example:1/a~https://two.example/a",
        "https://*.one.example~https://one.example/ http://a.one.example/b~https://two.example/",
        "*://*.one.example/*~https://one.example/ http://a.one.example/b~https://two.example/",
        "https://one.example/api/*~http://one.example/api https://one.example/api/1~https://one.example/ https://one.example/api2",
        "one.example/api/*~https://a.one.example/api/1~https://one.example/cart",
        "https://one.example:8080/*~http://one.example:8080/a~https://one.example/a",
        "||one.example^~https://www.one.example/x~https://two.example/",
        "domain:one.example~https://www.one.example/x~https://two.example/",
        "*.press~https://daily.press/~https://express/",
        "192.0.2.7~http://0xC0.0.2.7/~http://192.0.2.77/",
        "192.0.2.128/25~http://192.0.2.128/ 192.0.2.255:80/a~http://192.0.2.127/25 http://192.0.3.128/",
        "one.example/~https://one.example/a~https://two.example/",
        "one.example/games/~https://one.example/games www.one.example/games/1 http://one.example/x/../%67ames?x~https://one.example/games2 https://one.example/ https://one.example/Games",
        "one.example/v?id=1&p=2~https://one.example/v?id=1&p=2 https://one.example/v/?t&p=2&id=1#a~https://one.example/v?id=1 https://one.example/v?id=11&p=2 https://one.example/v/x?id=1&p=2",
        "one.example/#/cart~https://one.example/#/cart https://one.example/?x#/cart~https://one.example/ https://one.example/#/help",
        "one.example:8080/a~http://one.example:8080/a/1~http://one.example/a",
        "one.example:443~https://one.example/~http://one.example/"
      })
  void aLineCoversJustWhatItSays(String line, String covered, String others) throws IOException {
    String urls = (covered + " " + others).replace(' ', '\n');
    String list = "[Adblock Plus 2.0]\r\n! Title\n # a note\n" + line;
    assertThat(outputOf(reading("in", urls).excludeHosts(Fixtures.text("hosts", list))).lines())
        .containsExactly(others.split(" "));
    assertThat(outputOf(reading("in", urls).onlyHosts(Fixtures.text("hosts", list))).lines())
        .containsExactly(covered.split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "press",
        "1,example.com",
        "example.com ads",
        "a*.example.com",
        "/ads/",
        "example.com##.banner",
        "example.com#x",
        "||example.com^$third-party",
        "@@||example.com^",
        "||example.com/ads",
        "example.com/ads*",
        "example.com/*/ads/*",
        "https://example.com/ads/",
        "https://example.com/?page=ads",
        "https://example.com:8080",
        "https://",
        "!example.com",
        "!*.example.com",
        "!https://example.com/ads/*",
        "example.com/a.js$script",
        "192.0.2",
        "192.0.2.7/24",
        "192.0.2.0 - 192.0.2.255",
        "192.0.2.0/255.255.255.0",
        "2001:db8::/32",
        "[2001:db8::]/32",
        "me@example.com",
        "ads/banner",
        "example.com:99999",
        ".",
        "*.",
        "domain:"
      })
  void anyOtherLineIsNamedOrWithLenientCounted(String line) throws IOException {
    Supplier<JobBuilder> job =
        () ->
            reading("in", "https://example.com/ads/\n")
                .excludeHosts(Fixtures.text("hosts", "a.com\n\n" + line + "\n" + line));
    assertThatThrownBy(() -> outputOf(job.get()))
        .hasMessageStartingWith("hosts: line 3: ")
        .hasMessageContaining(line.equals("press") ? "*.press" : "");
    assertThat(outputOf(job.get().lenient(true))).isNotEmpty();
    assertThat(Fixtures.noticesOf(job.get().lenient(true)))
        .singleElement()
        .asString()
        .contains("2 lines", "line 3");
  }

  @Test
  void aUrlWithAPathIsToldWithBothSpellings() {
    assertThatThrownBy(
            () ->
                outputOf(
                    reading("in", "https://a.example/\n")
                        .onlyHosts(Fixtures.text("scope", "https://a.example/api/\n"))))
        .hasMessageContainingAll(
            "line 1", "write a.example for", "a.example/api/ for", "--by host --print-key");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "!a.example\n||b.example^\n",
        "[Adblock]\n!a.example\nb.example\n",
        "! a.example\n!note\nb.example"
      })
  void anExclamationMarkStartsACommentWhereItCanBeNoException(String list) throws IOException {
    assertThat(
            outputOf(
                reading("in", "a.example\nb.example\n").excludeHosts(Fixtures.text("hosts", list))))
        .isEqualTo("a.example\n");
  }

  @Test
  void ofACategoryOnlyItsDomainsAndUrlsAreRead() throws IOException {
    Path games = Files.createDirectories(folder.resolve("games/notes")).getParent();
    Files.write(
        games.resolve("domains.gz"),
        Fixtures.pack(Compression.GZIP, "play.example".getBytes(UTF_8)));
    Files.writeString(games.resolve("urls"), "a.example/games");
    Files.writeString(games.resolve("usage"), "black\npress");
    Files.writeString(games.resolve("notes/more"), "a.example");
    Files.writeString(folder.resolve("mine"), "b.example");
    assertThat(
            outputOf(
                reading(
                        "in",
                        "play.example\na.example/games/1\nb.example\na.example/\ndaily.press\n")
                    .excludeHosts(Input.file(folder))))
        .isEqualTo("a.example/\ndaily.press\n");
  }

  @Test
  void theRulesHideNothingFromItAndWordsAfterAUrlAreNoPartOfIt() throws IOException {
    String urls =
        "https://a.example/v?id=1\nhttps://a.example/games [200]\nhttps://ads.example\t7\nhttps://ads.example [200]\nhttps://a.example/v?id=2\n";
    assertThat(
            outputOf(
                reading("in", urls)
                    .rules(UrlRules.BYTES.ignoring(Ignore.QUERY, Ignore.HOST))
                    .excludeHosts(
                        Fixtures.text("hosts", "a.example/v?id=1\na.example/games\nads.example"))))
        .isEqualTo("https://a.example/v?id=2\n");
  }

  /** If matching took quadratic time, these URLs would take hours. */
  @Test
  void aHugeHostOrPathIsNoTrouble() throws IOException {
    String urls =
        "https://"
            + "a.".repeat(1_000_000)
            + "example/\nhttps://b.example"
            + "/a".repeat(1_000_000)
            + "\n";
    assertThat(
            outputOf(
                reading("in", urls)
                    .excludeHosts(Fixtures.text("hosts", "c.example:1\nb.example/b"))))
        .hasSameSizeAs(urls);
  }
}
