package org.urlonce.url;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.urlonce.Ignore;
import org.urlonce.UrlNormalizer;
import org.urlonce.UrlRules;

class UrlKeysTest {
  private static final String[] PIECES = {
    "a",
    "b",
    "com",
    "www.",
    ".",
    "..",
    "/",
    "/",
    "/",
    "\\",
    "?",
    "&",
    "=",
    "#",
    "!",
    "%",
    "%2e",
    "%2F",
    "%41",
    "%34",
    "4",
    "0x",
    "1",
    ":",
    "443",
    "80",
    "@",
    "[",
    "::",
    "]",
    " ",
    "\t",
    "\u00c3\u009f",
    "\u00ff",
    "utm_x",
    "xn--",
    "^",
    "'",
    "A",
    "longer-than-a-word",
    ";jsessionid=",
    "index.html",
    "Default.aspx",
    "0123456789abcdef",
    "PHPSESSID"
  };

  @Test
  void aKeysKeyIsItselfUnderEverySetOfRulesAndTheFastPathAgreesWithTheParser() {
    Random random = new Random(1);
    for (int i = 0; i < 300_000; i++) {
      StringBuilder url =
          new StringBuilder()
              .append((char) random.nextInt(256))
              .append((char) (i & 0xFF))
              .append(
                  List.of("http://", "https://www.a.com/", "wS:", "http://a.b", "/", "A.com", "")
                      .get(random.nextInt(7)));
      random.ints(random.nextInt(12), 0, PIECES.length).forEach(piece -> url.append(PIECES[piece]));
      UrlFuzzer.fuzzerTestOneInput(url.toString().getBytes(ISO_8859_1));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
      HTTPS://EXAMPLE.com:443/a/./b/../c https://example.com/a/c
      http:\\\\a.b\\c http://a.b/c
      http://0x7F.1 http://127.0.0.1/
      http://[0:0::1.2.3.4]:080 http://[::102:304]/
      https://maße.example/é?é#é https://xn--mae-6ka.example/%C3%A9?%C3%A9#%C3%A9
      http://a/%7e%2f%2D%zz http://a/~%2F-%zz
      http://a/%%341%4%31 http://a/%%341%4%31
      ftp://u:@a:21 ftp://u@a/
      http://[bad http://[bad
      http://1.2.3.256/ http://1.2.3.256/
      mailto:A@b mailto:A@b
      /a/../%7e?é /~?%C3%A9
      //A/./b //A/./b
      Example.com/a Example.com/a
      """)
  void normalizes(String url, String key) {
    assertThat(new UrlNormalizer(UrlRules.NORMALIZE).key(url)).isEqualTo(key);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
      fragment http://a/#top http://a/
      fragment http://a/#/cart http://a/#/cart
      fragment http://a/#!x http://a/#!x
      tracking http://a/?UTM_source=x&id=1&gclid#f http://a/?id=1#f
      tracking http://a/?utm_source=x http://a/
      tracking http://a/?ref=x&s=utm_a http://a/?ref=x&s=utm_a
      scheme http://a:8080/ https://a:8080/
      scheme http://a:443/ http://a:443/
      scheme ws://a/ ws://a/
      www http://www.www.a.b/ http://a.b/
      www http://www.com/ http://www.com/
      www http://www2.a.b/ http://www2.a.b/
      trailing-slash http://a/b//?c/ http://a/b?c/
      trailing-slash http://a// http://a/
      param-order http://a/?b=2&ab&a=9&b=1 http://a/?a=9&ab&b=2&b=1
      query-values http://a/?b=2&c http://a/?b=&c
      query http://a/?b=2#f http://a/#f
      tracking /a?mkt_tok=1&igsh=2&__hstc=3 /a?mkt_tok=1
      scheme Example.com:8080?A https://example.com:8080/?A
      scheme //Example.com/a https://example.com/a
      scheme Page.html Page.html
      scheme Bob@example.com Bob@example.com
      scheme 1.50 1.50
      session /a;JSESSIONID=1;v=2/b?PHPSESSID=1&sid=2 /a;v=2/b?sid=2
      session /;jsessionid=1 /
      host HTTP://me@a.b:8080/x?y#z /x?y#z
      host https://a.b /
      host a.com/x /x
      host data.zip data.zip
      host https://a.b//c.com/x /.//c.com/x
      amp http://a/&amp;?x=1&amp;amp;y=2&ampere=3#&amp; http://a/&amp;?x=1&y=2&ampere=3#&amp;
      index http://a/b/Default.aspx?c http://a/b/?c
      index http://a/index.html/myindex.php http://a/index.html/myindex.php
      path-case http://a/É/B?C#D http://a/%C3%89/b?C#D
      ids /7/v2/0123456789ABCDEF/123e4567-e89b-12d3-a456-426614174000/cafe?1 /0/v2/0/0/cafe?1
      """)
  void eachRuleChangesWhatItShouldAndNoMore(String rule, String url, String key) {
    assertThat(new UrlNormalizer(UrlRules.BYTES.ignoring(Ignore.parse(rule))).key(url))
        .isEqualTo(key);
  }

  @Test
  void parametersAreIgnoredByTheirWholeNames() {
    UrlNormalizer normalizer =
        new UrlNormalizer(UrlRules.BYTES.ignoringParam("s*id").ignoringParam("é"));
    assertThat(normalizer.key("http://a/?sid=1&session_id=2&sids=3&SID=4&%c3%a9=5"))
        .isEqualTo("http://a/?sids=3&SID=4");
  }

  @Test
  void bytesThatAreNotUtf8StayDistinct() {
    UrlNormalizer normalizer = new UrlNormalizer(UrlRules.NORMALIZE);
    assertThat(normalizer.key("http://a/\u00e9".getBytes(ISO_8859_1)))
        .asString(ISO_8859_1)
        .isEqualTo("http://a/%E9");
    assertThat(normalizer.key("http://\u00e9/".getBytes(ISO_8859_1)))
        .asString(ISO_8859_1)
        .isEqualTo("http://\u00e9/");
  }

  @Test
  void theStatedVersionOfUnicodeIsIcus() {
    assertThat(com.ibm.icu.lang.UCharacter.getUnicodeVersion().toString())
        .startsWith(UrlRules.UNICODE_VERSION + ".");
  }
}
