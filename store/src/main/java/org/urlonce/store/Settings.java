package org.urlonce.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.urlonce.Ignore;
import org.urlonce.UrlOnceException;
import org.urlonce.UrlRules;
import org.urlonce.UsageException;
import org.urlonce.disk.Disk;
import org.urlonce.disk.DiskFile;
import org.urlonce.settings.StoreHooks;

/**
 * The text file that makes a directory a store. docs/formats.md describes the format.
 *
 * @param rules the key rules, with the store's own copy of the tracking parameters
 * @param unicodeVersion the version of Unicode by which hosts were mapped when the store was made
 * @param age how long a key counts as known
 * @param hasLongKeys whether a long key was ever stored: see {@link Entry}
 * @param commits the least number of commits that the database must have. RocksDB takes a truncated
 *     log for the result of a crash, and silently drops commits; this number reveals that.
 */
record Settings(UrlRules rules, String unicodeVersion, Age age, boolean hasLongKeys, long commits) {
  private static final int NEWEST_FORMAT = 3;
  static final String FILE = StoreHooks.MARKER;
  static final String NEW_FILE = FILE + ".new";

  private static final String CHECKSUM = "checksum=";

  static Settings of(UrlRules rules) {
    return new Settings(rules, UrlRules.UNICODE_VERSION, Age.NONE, false, 0);
  }

  static Settings read(Path directory) throws IOException {
    String text = Files.readString(directory.resolve(FILE), ISO_8859_1);
    Matcher format = Pattern.compile("^format=(\\d{1,9})$", Pattern.MULTILINE).matcher(text);
    if (format.find() && Integer.parseInt(format.group(1)) > NEWEST_FORMAT) {
      throw new UrlOnceException(
          directory
              + ": the store has format "
              + format.group(1)
              + ", and this urlonce knows only up to "
              + NEWEST_FORMAT
              + "; use a newer one");
    }
    if (!text.equals(withChecksum(text.substring(0, Math.max(0, text.lastIndexOf(CHECKSUM)))))) {
      throw Storage.damaged(directory, FILE + " fails its checksum");
    }
    Properties values = new Properties();
    values.load(new StringReader(text));
    boolean normalize = Boolean.parseBoolean(values.getProperty("normalize"));
    UrlRules rules =
        new UrlRules(
            normalize,
            list(values, "ignore").stream().map(Ignore::parse).collect(Collectors.toSet()),
            Set.copyOf(list(values, "ignore-param")),
            list(values, "tracking"),
            normalize
                && values.getProperty("rules-format", values.getProperty("format")).equals("1"));
    String age = values.getProperty("max-age", "");
    return new Settings(
        rules,
        values.getProperty("unicode"),
        age.isEmpty() ? Age.NONE : new Age(Long.parseLong(age)),
        Boolean.parseBoolean(values.getProperty("long-keys")),
        Long.parseLong(values.getProperty("commits")));
  }

  /** The oldest format that can hold this store. */
  int format() {
    return age.isSet() || hasLongKeys ? NEWEST_FORMAT : rulesFormat();
  }

  Settings withAge(Age other) {
    return new Settings(rules, unicodeVersion, other, hasLongKeys, commits);
  }

  Settings withLongKeys() {
    return new Settings(rules, unicodeVersion, age, true, commits);
  }

  Settings withCommits(long number) {
    return new Settings(rules, unicodeVersion, age, hasLongKeys, number);
  }

  /** Refuses other rules. The tracking parameters may differ, since the store keeps its own. */
  Settings check(Path directory, @Nullable UrlRules wanted) {
    if (wanted != null && !wanted.agreeWith(rules)) {
      throw new UsageException(
          directory
              + ": the store's key rules are '"
              + rules
              + "', not '"
              + wanted
              + "'; name no rules to use its own");
    }
    return this;
  }

  /** Whether both make the same key of every whole URL. */
  boolean makesSameKeys(Settings other) {
    UrlRules theirs = other.rules;
    return rules.normalize() == theirs.normalize()
        && rules.ignored().equals(theirs.ignored())
        && rules.params().equals(theirs.params())
        && (!rules.ignored().contains(Ignore.TRACKING)
            || rules.tracking().equals(theirs.tracking()));
  }

  void write(Disk disk, Path directory) throws IOException {
    String text =
        String.join(
            "\n",
            "format=" + format(),
            "normalize=" + rules.normalize(),
            "ignore=" + join(rules.ignored()),
            "ignore-param=" + join(rules.params()),
            "tracking=" + join(rules.tracking()),
            "unicode=" + unicodeVersion,
            "commits=" + commits,
            format() < NEWEST_FORMAT ? "" : linesOfFormatThree());
    Path fresh = directory.resolve(NEW_FILE);
    DiskFile.writeWhole(
        disk, fresh, directory.resolve(FILE), withChecksum(text).getBytes(ISO_8859_1), directory);
  }

  /** Formats 1 and 2 differ only in whether the rules apply to paths and to URLs with no scheme. */
  private int rulesFormat() {
    return rules.normalize() && !rules.wholeUrlsOnly() ? 2 : 1;
  }

  private String linesOfFormatThree() {
    return String.join(
        "\n",
        "rules-format=" + rulesFormat(),
        "max-age=" + (age.isSet() ? age.millis() : ""),
        "long-keys=" + hasLongKeys,
        "");
  }

  private static String withChecksum(String text) {
    CRC32C crc = new CRC32C();
    crc.update(text.getBytes(ISO_8859_1));
    return text + CHECKSUM + HexFormat.of().toHexDigits((int) crc.getValue()) + "\n";
  }

  private static String join(Collection<?> items) {
    return items.stream()
        .map(item -> URLEncoder.encode(item.toString(), UTF_8) + ",")
        .collect(Collectors.joining());
  }

  private static List<String> list(Properties values, String name) {
    return Pattern.compile("([^,]*),")
        .matcher(values.getProperty(name))
        .results()
        .map(item -> URLDecoder.decode(item.group(1), UTF_8))
        .toList();
  }
}
