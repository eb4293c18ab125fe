package org.urlonce.format.workbook;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.urlonce.codec.UnreadableException;
import org.urlonce.codec.Zip;
import org.urlonce.codec.ZipMember;
import org.urlonce.disk.Disk;
import org.urlonce.disk.RandomFile;
import org.urlonce.format.Names;
import org.urlonce.settings.Resources;
import org.urlonce.spill.TempSpace;

/**
 * An open xlsx file: a zip archive of XML files that refer to each other. Only one row at a time is
 * in memory.
 */
final class Workbook implements Closeable {
  /**
   * The memory is divided equally among the zip directory, two parsers, a row, the shared texts and
   * the links.
   */
  private static final int SHARES = 6;

  private static final int MOST_SHEETS = 10_000;

  /** Its sheets of cells, in their order. */
  private final List<Tab> sheets = new ArrayList<>();

  final long share;
  private final RandomFile file;
  private final Map<String, ZipMember> members = new HashMap<>();

  private final TempSpace space;
  private final @Nullable Part unreadTexts;
  private final TextList texts;
  final Numbers numbers;

  /** A sheet's name as its user sees it, and its file in the archive. */
  record Tab(String name, String file) implements Serializable {}

  /** A reference from one file of the workbook to another. */
  record Relation(String id, String type, String target) {}

  /**
   * Opens a workbook. The caller must close {@code file}. Texts that do not fit in memory go to
   * {@code tempDirectory}.
   */
  Workbook(RandomFile file, long memory, String tempDirectory) throws IOException {
    this.file = file;
    this.share = memory / SHARES;
    for (ZipMember member : Zip.list(file, share)) {
      member.findStart(file);
      members.put(member.name().replace('\\', '/').toLowerCase(Locale.ROOT), member);
    }
    String book =
        related("").stream()
            .filter(each -> each.type().endsWith("/officeDocument"))
            .map(Relation::target)
            .findFirst()
            .orElse("");
    List<Relation> parts = related(book);
    boolean countsFrom1904 = readSheets(book, parts);
    try (Part styles = openIfAny(parts, "/styles")) {
      numbers = new Numbers(styles, countsFrom1904);
    }
    // A cluster's task may run on a machine that lacks this directory.
    Path directory =
        Files.isDirectory(Path.of(tempDirectory))
            ? Path.of(tempDirectory)
            : Resources.defaultTempDirectory();
    space = new TempSpace(new Disk(), directory, share, 0);
    texts = newList();
    unreadTexts = openIfAny(parts, "/sharedStrings");
  }

  static IOException damaged(String detail) {
    return new IOException("this workbook is damaged (" + detail + ")");
  }

  Sheet openSheet(Tab tab) throws IOException {
    return new Sheet(open(tab.file()), this);
  }

  /** The sheet with a name, or all sheets if the name is empty. */
  List<Tab> sheets(String name) throws IOException {
    List<String> names = sheets.stream().map(Tab::name).toList();
    int index = Names.indexOf(name, names);
    if (index < 0 && !name.isEmpty()) {
      throw new IOException("no such sheet" + Names.hint(name, "sheets", names));
    }
    return name.isEmpty() ? sheets : List.of(sheets.get(index));
  }

  /**
   * The shared text that cells refer to by this number. The shared texts are read only as far as
   * needed.
   */
  String sharedText(int number) throws IOException {
    while (number >= texts.size()) {
      if (unreadTexts == null || !unreadTexts.find("si")) {
        throw damaged("a cell names a text that it lacks");
      }
      texts.add(unreadTexts.text());
    }
    return texts.get(number);
  }

  /** Fails if the shared texts are damaged, which their checksum shows only at their end. */
  void checkTexts() throws IOException {
    if (unreadTexts != null) {
      unreadTexts.skipRest();
    }
  }

  /** A new {@link TextList}, which lasts until it or the workbook is closed. */
  TextList newList() {
    return new TextList(space.newFile());
  }

  /** A cursor over the relations of a file, or null if it has none. */
  @Nullable Part openRelations(String name) throws IOException {
    int slash = name.lastIndexOf('/') + 1;
    String own = name.substring(0, slash) + "_rels/" + name.substring(slash) + ".rels";
    return members.containsKey(own.toLowerCase(Locale.ROOT)) ? open(own) : null;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(unreadTexts, space);
  }

  /** Fills {@link #sheets}, and returns whether the workbook's dates count from 1904. */
  private boolean readSheets(String book, List<Relation> parts) throws IOException {
    if (!book.endsWith(".xml") || parts.stream().noneMatch(part -> part.type().endsWith("sheet"))) {
      throw new UnreadableException(
          members.containsKey("[content_types].xml") || members.containsKey("mimetype")
              ? "this is an office document, but no xlsx workbook; save it as xlsx, CSV or text"
              : "this is a zip archive that lies inside another, or is not named .zip; unzip the outer one, or rename it");
    }
    Map<String, Relation> byId =
        parts.stream().collect(Collectors.toMap(Relation::id, part -> part, (one, other) -> one));
    boolean countsFrom1904 = false;
    try (Part part = open(book)) {
      while (part.nextWithin(0)) {
        countsFrom1904 |= part.is("workbookPr") && part.get("date1904").matches("1|true");
        // A macro module is listed as a sheet, and has no file.
        boolean hasFile = part.is("sheet") && !part.get("id").isEmpty();
        Relation sheet = hasFile ? byId.remove(part.get("id")) : null;
        if (hasFile && sheet == null) {
          throw damaged("a sheet is missing");
        } else if (sheet != null && sheet.type().endsWith("/worksheet")) {
          sheets.add(new Tab(part.get("name"), sheet.target()));
        }
      }
    }
    return countsFrom1904;
  }

  /** The files that a file refers to, with their full paths in the archive. */
  private List<Relation> related(String name) throws IOException {
    List<Relation> relations = new ArrayList<>();
    try (Part part = openRelations(name)) {
      while (part != null && part.find("Relationship")) {
        Relation found = new Relation(part.get("Id"), part.get("Type"), part.get("Target"));
        String path =
            found.target().startsWith("/")
                ? found.target().substring(1)
                : name.substring(0, name.lastIndexOf('/') + 1) + found.target();
        relations.add(
            new Relation(
                found.id(),
                found.type(),
                requireNonNullElse(FilenameUtils.normalize(path, true), path)));
        if (relations.size() > MOST_SHEETS
            || path.length() + found.type().length() + found.id().length() > 500) {
          throw new IOException(
              "this workbook has over " + MOST_SHEETS + " parts, or one with a huge name");
        }
      }
    }
    return relations;
  }

  private @Nullable Part openIfAny(List<Relation> parts, String type) throws IOException {
    Optional<String> name =
        parts.stream()
            .filter(part -> part.type().endsWith(type))
            .map(Relation::target)
            .filter(target -> members.containsKey(target.toLowerCase(Locale.ROOT)))
            .findFirst();
    return name.isEmpty() ? null : open(name.get());
  }

  Part open(String name) throws IOException {
    ZipMember member = members.get(name.toLowerCase(Locale.ROOT));
    if (member == null) {
      throw damaged("it lacks " + name);
    }
    return new Part(member.open(file), share);
  }
}
