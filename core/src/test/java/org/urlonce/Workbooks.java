package org.urlonce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes zip archives and small workbooks. */
public final class Workbooks {
  private static final String TYPE =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships/";

  private final Map<String, String> parts = new LinkedHashMap<>();
  private final List<String> texts = new ArrayList<>();
  private int sheets;

  /** An archive of files, given as a name and then its content, with a byte in each character. */
  public static byte[] zip(String... namesAndContents) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream archive = new ZipOutputStream(bytes)) {
      for (int i = 0; i < namesAndContents.length; i += 2) {
        archive.putNextEntry(new ZipEntry(namesAndContents[i]));
        archive.write(namesAndContents[i + 1].getBytes(ISO_8859_1));
      }
    }
    return bytes.toByteArray();
  }

  /**
   * Adds a sheet. A row's cells are separated by "|". A cell that starts with an angle bracket is
   * raw XML, a cell of digits is a number, and any other cell is a shared string.
   */
  public Workbooks sheet(String... rows) {
    StringBuilder xml = new StringBuilder("<worksheet><sheetData>");
    for (int row = 0; row < rows.length; row++) {
      xml.append("<row r=\"" + (row + 1) + "\">");
      String[] cells = rows[row].split("\\|", -1);
      for (int column = 0; column < cells.length; column++) {
        xml.append(cell(letters(column) + (row + 1), cells[column]));
      }
      xml.append("</row>");
    }
    parts.put(
        "xl/worksheets/" + ++sheets + ".xml",
        xml + "</sheetData><hyperlinks></hyperlinks></worksheet>");
    return this;
  }

  /** Puts a link behind a cell of the last sheet. */
  public Workbooks link(String cell, String target, String fragment) {
    String id = "to" + cell;
    parts.compute(
        "xl/worksheets/" + sheets + ".xml",
        (name, xml) ->
            xml.replace(
                "<hyperlinks>",
                "<hyperlinks><hyperlink ref=\"%s\" r:id=\"%s\" location=\"%s\"/>"
                    .formatted(cell, id, fragment)));
    parts.compute(
        "xl/worksheets/_rels/" + sheets + ".xml.rels",
        (name, xml) ->
            requireNonNullElse(xml, "<Relationships></Relationships>")
                .replace("</", relation(id, "hyperlink", target) + "</"));
    return this;
  }

  /** The workbook's files, as {@link #zip} takes them. */
  public String[] files() {
    StringBuilder list = new StringBuilder();
    StringBuilder relations =
        new StringBuilder(
            relation("s", "sharedStrings", "texts.xml")
                + relation("y", "styles", "/xl/styles.xml"));
    for (int sheet = 1; sheet <= sheets; sheet++) {
      list.append("<sheet name=\"s" + sheet + "\" r:id=\"r" + sheet + "\"/>");
      relations.append(relation("r" + sheet, "worksheet", "worksheets/" + sheet + ".xml"));
    }
    Map<String, String> all = new LinkedHashMap<>(parts);
    all.put("[Content_Types].xml", "<Types/>");
    all.put(
        "_rels/.rels",
        "<Relationships>"
            + relation("b", "officeDocument", "xl/workbook.xml")
            + "</Relationships>");
    all.put(
        "xl/workbook.xml",
        "<workbook><sheets>" + list + "<sheet name='Module1' r:id=''/></sheets></workbook>");
    all.put("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
    all.put(
        "xl/styles.xml",
        "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='d.m.yyyy h:mm'/><numFmt numFmtId='165' formatCode='[Red]0 &quot;days&quot;'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/></cellXfs></styleSheet>");
    all.put(
        "xl/texts.xml",
        texts.stream()
            .map(text -> "<si><t>" + text.replace("&", "&amp;") + "</t></si>")
            .collect(Collectors.joining("", "<sst>", "</sst>")));
    return all.entrySet().stream()
        .flatMap(part -> Stream.of(part.getKey(), part.getValue()))
        .toArray(String[]::new);
  }

  public Input writeTo(Path file) throws IOException {
    return Input.file(Files.write(file, zip(files())));
  }

  private static String letters(int column) {
    return (column < 26 ? "" : letters(column / 26 - 1)) + (char) ('A' + column % 26);
  }

  private String cell(String name, String value) {
    if (value.isEmpty() || value.startsWith("<")) {
      return value.replaceFirst("<c", "<c r='" + name + "'");
    } else if (value.matches("-?[\\d.]+(E-\\d)?")) {
      return "<c r='" + name + "'><v>" + value + "</v></c>";
    }
    texts.add(value);
    return "<c r='" + name + "' t='s'><v>" + (texts.size() - 1) + "</v></c>";
  }

  private static String relation(String id, String type, String target) {
    return "<Relationship Id=\"%s\" Type=\"%s%s\" Target=\"%s\"/>"
        .formatted(id, TYPE, type, target);
  }
}
