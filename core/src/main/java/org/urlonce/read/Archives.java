package org.urlonce.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.WindowException;
import org.urlonce.codec.Zip;
import org.urlonce.codec.ZipMember;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.recognize.FileNames;

/** Reads a zip archive as a directory of its members. */
public final class Archives {
  /** The part of the memory that an archive's directory may take while it is read. */
  private static final int DIRECTORY_SHARE = 4;

  private Archives() {}

  /** The memory that a member may take if it must be read out of order. */
  public static long memberBytes(long windowBytes) {
    return windowBytes / 2;
  }

  /**
   * The members of a file, or the file itself if it is no archive. The {@code --glob} patterns
   * select members only in an archive that the job named directly.
   */
  public static List<Source> open(Source file, DirectoryFilter named, Size memory)
      throws IOException {
    if (file.isPipe() || !FileNames.mayBeArchive(file.name(), file.depth() < 0)) {
      return List.of(file);
    }
    List<ZipMember> members;
    try (RandomFile bytes = file.openRandom()) {
      if (!Zip.starts(bytes)) {
        return List.of(file);
      }
      members =
          Zip.list(bytes, Math.max(WindowException.LEAST_WINDOW, memory.bytes() / DIRECTORY_SHARE));
    } catch (IOException e) {
      throw UrlOnceException.about(file.name(), e);
    }
    Set<String> names = members.stream().map(ZipMember::name).collect(Collectors.toSet());
    if (names.contains("[Content_Types].xml") || names.contains("mimetype")) {
      // It is an office document, under whatever name.
      return List.of(file);
    }
    boolean isWacz =
        names.contains("datapackage.json") && names.stream().anyMatch(Archives::isWarc);
    DirectoryFilter filter = file.depth() < 0 ? named : new DirectoryFilter(List.of());
    List<Source> found = new ArrayList<>();
    for (ZipMember member : members) {
      List<String> path = MemberSource.pathOf(member);
      if ((!isWacz || isWarc(member.name()))
          && !path.contains("__MACOSX")
          && path.stream().allMatch(filter::enters)
          && filter.takes(file.name(), path.get(path.size() - 1))) {
        found.add(new MemberSource(file, member, memberBytes(WindowException.limitOf(memory))));
      }
    }
    found.sort(
        Comparator.comparing(member -> member.name().getBytes(UTF_8), Arrays::compareUnsigned));
    return found;
  }

  private static boolean isWarc(String name) {
    return name.startsWith("archive/");
  }
}
