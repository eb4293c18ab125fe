package org.urlonce.format.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.urlonce.bytes.Slice;
import org.urlonce.format.Field;
import org.urlonce.format.Nulls;
import org.urlonce.format.PointDoubt;
import org.urlonce.settings.Parsing;

/**
 * Checks the cells of a sheet's fields for what its CSV no longer shows: formulas with no value,
 * and which numbers are stored as text.
 */
final class SheetCheck {
  private final WorkbookTable.Placed sheet;
  private final Parsing parsing;
  private final List<String> fields;
  private final List<PointDoubt> doubts;

  SheetCheck(WorkbookTable.Placed sheet, Parsing parsing) {
    this.sheet = sheet;
    this.parsing = parsing;
    this.fields = parsing.fields().names();
    this.doubts = Stream.generate(PointDoubt::new).limit(fields.size()).toList();
  }

  void add(Sheet row) throws IOException {
    for (int column = row.unsaved.nextSetBit(0);
        column >= 0 && !parsing.lenient();
        column = row.unsaved.nextSetBit(column + 1)) {
      if (parsing.keys().isEmpty() || sheet.columns().contains(column)) {
        throw fault(
            ", cell "
                + row.nameOf(column)
                + ": its formula has no saved value; open the workbook in a spreadsheet, and save it");
      }
    }
    int parts = sheet.columns().size() - fields.size();
    for (int field = 0; field < fields.size() && parsing.fields().decimal() == null; field++) {
      int column = sheet.columns().get(parts + field);
      if (column >= 0 && parsing.fields().measures(field)) {
        Slice value = Slice.of(row.cell(column).getBytes(UTF_8)).trim();
        if (!value.isEmpty() && Nulls.stateOf(value) == Field.State.VALUE) {
          doubts.get(field).add(value, row.texts.get(column));
        }
      }
    }
  }

  void end() throws IOException {
    for (int field = 0; field < fields.size(); field++) {
      String doubt = doubts.get(field).fault(fields.get(field));
      if (doubt != null) {
        throw fault(": " + doubt);
      }
    }
  }

  private IOException fault(String what) {
    return new IOException("sheet '" + sheet.tab().name() + "'" + what);
  }
}
