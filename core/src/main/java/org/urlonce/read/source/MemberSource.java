package org.urlonce.read.source;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.urlonce.bytes.Heap;
import org.urlonce.codec.ZipMember;
import org.urlonce.disk.RandomFile;

/** A file in a zip archive. */
public final class MemberSource extends Source {
  private static final Pattern SEPARATOR = Pattern.compile("[/\\\\]");
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cntrl}:]");

  private final Source archive;
  private final ZipMember member;
  private final String name;
  private final long memory;

  /** A member that may take up to {@code memory} bytes if it must be read out of order. */
  public MemberSource(Source archive, ZipMember member, long memory) {
    super(archive.marks());
    this.archive = archive;
    this.member = member;
    this.memory = memory;
    this.name = archive.name() + "/" + String.join("/", pathOf(member));
  }

  /** The parts of a member's path, none of which leads out of the folder that it is in. */
  private static List<String> pathOf(ZipMember member) {
    List<String> parts =
        SEPARATOR
            .splitAsStream(member.name())
            .filter(part -> !part.isEmpty() && !part.equals("."))
            .map(part -> part.equals("..") ? "__" : UNSAFE.matcher(part).replaceAll("_"))
            .toList();
    return parts.isEmpty() ? List.of("_") : parts;
  }

  public ZipMember member() {
    return member;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long size() {
    return member.size();
  }

  @Override
  public Source container() {
    return archive;
  }

  @Override
  public void checkUnchanged() throws IOException {
    archive.checkUnchanged();
  }

  @Override
  public RandomFile openRandom() throws IOException {
    if (size() > Math.min(memory, Heap.LONGEST_ARRAY)) {
      throw new IOException(
          "a workbook or Parquet file in a zip archive is held in memory, and this is too large; unzip it, or give a larger --memory");
    }
    byte[] bytes = Heap.bytes((int) size());
    try (InputStream in = open()) {
      IOUtils.readFully(in, bytes);
      IOUtils.consume(in);
    }
    return RandomFile.of(bytes);
  }

  @Override
  public InputStream open() throws IOException {
    RandomFile file = archive.openRandom();
    try {
      return new FilterInputStream(member.open(file)) {
        @Override
        public void close() throws IOException {
          IOUtils.close(in, file);
        }
      };
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }
}
