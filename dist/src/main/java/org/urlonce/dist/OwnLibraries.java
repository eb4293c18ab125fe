package org.urlonce.dist;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Copies the jars for the package that has its own Java, less the native libraries of other
 * systems.
 */
public final class OwnLibraries {
  private static final Pattern NATIVE = Pattern.compile(".*\\.(so|dll|dylib|jnilib)");

  private OwnLibraries() {}

  /** Takes the command's folder of jars, the Spark job jar, and the folder to make. */
  public static void main(String[] args) throws IOException {
    Predicate<String> isOwn =
        ownNames(
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            Files.exists(Path.of("/etc/alpine-release")));
    try (Stream<Path> files = Files.list(Path.of(args[0]))) {
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).toList()) {
        copy(jar, Path.of(args[2]), isOwn);
      }
    }
    copy(Path.of(args[1]), Path.of(args[2], "spark"), isOwn);
  }

  /** Each library has its own words for a system and a processor. */
  static Predicate<String> ownNames(String os, String processor, boolean musl) {
    Pattern system =
        Pattern.compile(
            os.startsWith("Mac")
                ? "darwin|osx|/mac/"
                : os.startsWith("Windows") ? "\\.dll" : os.toLowerCase(Locale.ROOT));
    Pattern kind =
        Pattern.compile(
            switch (processor) {
              case "amd64", "x86_64" -> "amd64|x86_64|(linux|win)64";
              case "aarch64" -> "aarch64|arm64";
              default -> processor;
            });
    return name -> {
      String lower = name.toLowerCase(Locale.ROOT);
      return system.matcher(lower).find()
          && kind.matcher(lower).find()
          && (musl || !lower.contains("musl"));
    };
  }

  private static void copy(Path jar, Path folder, Predicate<String> isOwn) throws IOException {
    try (ZipFile in = new ZipFile(jar.toFile());
        ZipOutputStream out =
            new ZipOutputStream(
                new BufferedOutputStream(
                    Files.newOutputStream(
                        Files.createDirectories(folder)
                            .resolve(requireNonNull(jar.getFileName())))))) {
      for (ZipEntry entry : Collections.list(in.entries())) {
        if (!NATIVE.matcher(entry.getName()).matches() || isOwn.test(entry.getName())) {
          out.putNextEntry(new ZipEntry(entry.getName()));
          in.getInputStream(entry).transferTo(out);
        }
      }
    }
  }
}
