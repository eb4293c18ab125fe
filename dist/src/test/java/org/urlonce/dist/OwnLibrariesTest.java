package org.urlonce.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnLibrariesTest {
  @ParameterizedTest
  @CsvSource({"Linux, amd64", "Linux, aarch64", "Mac OS X, aarch64", "Windows 11, amd64"})
  void eachSystemGetsJustOneBuildOfEachLibrary(String os, String processor) throws Exception {
    for (Class<?> library : List.of(org.rocksdb.RocksDB.class, com.github.luben.zstd.Zstd.class)) {
      try (var jar =
          new java.util.zip.ZipFile(
              new File(library.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
        assertThat(
                jar.stream()
                    .map(entry -> entry.getName())
                    .filter(name -> name.matches(".*\\.(so|dll|dylib|jnilib)"))
                    .filter(OwnLibraries.ownNames(os, processor, false)))
            .hasSize(1);
      }
    }
  }
}
