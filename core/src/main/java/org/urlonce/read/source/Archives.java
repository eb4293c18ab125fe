package org.urlonce.read.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.urlonce.Size;
import org.urlonce.UrlOnceException;
import org.urlonce.codec.WindowException;
import org.urlonce.codec.Zip;
import org.urlonce.codec.ZipMember;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Names;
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
    List<MemberSource> members = membersOf(file, memory);
    if (members == null) {
      return List.of(file);
    }
    boolean isWacz =
        members.stream().anyMatch(member -> member.member().name().equals("datapackage.json"))
            && members.stream().anyMatch(Archives::isWarc);
    return below(
        file.name(),
        members.stream().filter(member -> !isWacz || isWarc(member)).toList(),
        file.depth() < 0 ? named : new DirectoryFilter(List.of()));
  }

  /**
   * What a path stands for in a file: a member or folder of an archive, a sheet of a workbook, or a
   * sheet of a workbook in an archive.
   */
  public static List<Source> inside(Source file, String path, DirectoryFilter filter, Size memory)
      throws IOException {
    String name = file.name() + "/" + path;
    List<MemberSource> members = membersOf(file, memory);
    if (members == null) {
      return List.of(new SheetSource(file, path));
    }
    List<Source> found = new ArrayList<>();
    for (MemberSource member : members) {
      if (name.equals(member.name())) {
        found.add(member);
      } else if (name.startsWith(member.name() + "/")) {
        found.add(new SheetSource(member, name.substring(member.name().length() + 1)));
      }
    }
    List<MemberSource> inFolder =
        members.stream().filter(member -> member.name().startsWith(name + "/")).toList();
    if (found.isEmpty() && inFolder.isEmpty()) {
      List<String> names =
          members.stream().map(member -> member.pathInContainer().substring(1)).toList();
      throw new UrlOnceException(name + ": no such member" + Names.hint(path, "members", names));
    }
    return found.isEmpty() ? below(name, inFolder, filter) : found;
  }

  /** The members that a filter takes, of those that lie in a folder. */
  private static List<Source> below(
      String folder, List<MemberSource> members, DirectoryFilter filter) throws UrlOnceException {
    List<Source> found = new ArrayList<>();
    for (MemberSource member : members) {
      List<String> path = List.of(member.name().substring(folder.length() + 1).split("/"));
      if (!path.contains("__MACOSX")
          && path.stream().allMatch(filter::enters)
          && filter.takes(folder, member.fileName())) {
        found.add(member);
      }
    }
    return found;
  }

  /** All members of a file in byte order of their names, or null if it is no archive. */
  private static @Nullable List<MemberSource> membersOf(Source file, Size memory)
      throws IOException {
    if (file.isPipe() || !FileNames.mayBeArchive(file.name(), file.depth() < 0)) {
      return null;
    }
    List<ZipMember> members;
    try (RandomFile bytes = file.openRandom()) {
      if (!Zip.isArchive(bytes)) {
        return null;
      }
      members =
          Zip.list(bytes, Math.max(WindowException.LEAST_WINDOW, memory.bytes() / DIRECTORY_SHARE));
    } catch (IOException e) {
      throw UrlOnceException.about(file.name(), e);
    }
    // An office document is a zip archive too, under whatever name.
    return members.stream()
            .map(ZipMember::name)
            .anyMatch(Set.of("[Content_Types].xml", "mimetype")::contains)
        ? null
        : members.stream()
            .map(
                member ->
                    new MemberSource(file, member, memberBytes(WindowException.limitOf(memory))))
            .sorted(
                Comparator.comparing(
                    member -> member.name().getBytes(UTF_8), Arrays::compareUnsigned))
            .toList();
  }

  private static boolean isWarc(MemberSource member) {
    return member.member().name().startsWith("archive/");
  }
}
