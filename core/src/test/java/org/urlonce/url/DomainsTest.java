package org.urlonce.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.urlonce.bytes.Slice;

class DomainsTest {
  @Test
  void everyRuleOfTheListGivesWhatTheLibrarysOwnMatcherGives() throws IOException {
    String list =
        IOUtils.resourceToString(
            "org/publicsuffix/list/effective_tld_names.dat", UTF_8, getClass().getClassLoader());
    var matcher =
        new org.apache.hc.client5.http.psl.PublicSuffixMatcher(
            org.apache.hc.client5.http.psl.PublicSuffixListParser.INSTANCE.parseByType(
                new StringReader(list)));
    List<String> rules =
        list.lines().filter(line -> !line.isBlank() && !line.startsWith("//")).toList();
    assertThat(rules).hasSizeGreaterThan(9000);
    for (String rule : rules) {
      String host = "c1.b1." + rule.replace("!", "").replace("*", "a1");
      assertThat(domainOf(host)).as(rule).isEqualTo(hostOf(matcher.getDomainRoot(host)));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HTTPS://u:p@WWW.Example.COM.:8443/a, example.com",
    "example.net@b.example.co.uk, ",
    "https://example.net\\@example.com/, example.net",
    "s3://Bucket.example.org/a, example.org",
    "http://a.b.unknown-ending/x, b.unknown-ending",
    "https://github.io/, github.io",
    "http://0x7f.1/, 127.0.0.1",
    "[::1]:80/a, [::1]",
    "localhost:3000, localhost",
    "/path, ",
    "mailto:a@example.com, ",
    "file:///etc/a.com, ",
    "word, "
  })
  void oddHosts(String url, String domain) {
    assertThat(domainOf(url)).isEqualTo(domain);
  }

  private static String hostOf(String url) {
    Slice host = new Slice();
    return new Hosts(false).find(Slice.of(url.getBytes(UTF_8)), host) ? host.toString() : null;
  }

  private static String domainOf(String url) {
    if (hostOf(url) == null) {
      return null;
    }
    Slice host = Slice.of(hostOf(url).getBytes(UTF_8));
    Domains.narrow(host, new Slice());
    return host.toString();
  }
}
