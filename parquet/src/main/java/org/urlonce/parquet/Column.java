package org.urlonce.parquet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A leaf of a file's schema.
 *
 * @param schema a schema that has only this column, as the library's writer wants it
 * @param descriptor that of the schema's one column
 * @param isOrdered whether the format says how its values compare, so that they have statistics
 */
record Column(MessageType schema, ColumnDescriptor descriptor, boolean isOrdered) {
  /** Far deeper than any real schema. */
  static final int MOST_DEPTH = 200;

  /** The leaves of a schema, whose elements come depth first. */
  static List<Column> all(List<SchemaElement> elements) {
    List<Column> columns = new ArrayList<>();
    Iterator<SchemaElement> rest = elements.iterator();
    addChildren(rest.next(), rest, new ArrayDeque<>(), columns);
    if (rest.hasNext() || columns.isEmpty()) {
      throw new ParquetDecodingException("the schema is no tree");
    }
    return columns;
  }

  PrimitiveType type() {
    return descriptor().getPrimitiveType();
  }

  String path() {
    return String.join(".", descriptor().getPath());
  }

  /**
   * Maps this column's definition levels to those of {@code wider}, which is the same column with
   * more fields on its path optional. A definition level counts how many of the optional or
   * repeated fields on the path are present.
   */
  int[] levelsIn(Column wider) {
    String[] own = descriptor().getPath();
    String[] other = wider.descriptor().getPath();
    int[] levels = new int[descriptor().getMaxDefinitionLevel() + 1];
    for (int depth = 1; depth <= own.length; depth++) {
      int level = schema.getMaxDefinitionLevel(Arrays.copyOf(own, depth));
      levels[level] = wider.schema.getMaxDefinitionLevel(Arrays.copyOf(other, depth));
    }
    return levels;
  }

  private static void addChildren(
      SchemaElement group,
      Iterator<SchemaElement> rest,
      Deque<SchemaElement> parents,
      List<Column> columns) {
    if (parents.size() > MOST_DEPTH) {
      throw new ParquetDecodingException("the schema is too deep");
    }
    for (int child = 0; child < group.num_children; child++) {
      SchemaElement element = rest.next();
      if (element.num_children == 0 && element.isSetType()) {
        columns.add(leaf(element, parents));
      } else {
        parents.push(element);
        addChildren(element, rest, parents, columns);
        parents.pop();
      }
    }
  }

  private static Column leaf(SchemaElement element, Deque<SchemaElement> parents) {
    String physical = element.type.name().replaceFirst("^BYTE_ARRAY", "BINARY");
    PrimitiveType primitive =
        new PrimitiveType(
            repetition(element),
            PrimitiveTypeName.valueOf(physical),
            element.type_length,
            element.name);
    LogicalTypeAnnotation meaning = meaning(element);
    Type type = meaning == null ? primitive : primitive.withLogicalTypeAnnotation(meaning);
    for (SchemaElement parent : parents) {
      type = new GroupType(repetition(parent), parent.name, type);
    }
    boolean unordered =
        physical.equals("INT96")
            || RawFooterParts.isUnknown(element)
            || element.converted_type == ConvertedType.INTERVAL
            || (element.isSetLogicalType()
                && (element.logicalType.isSetGEOMETRY() || element.logicalType.isSetGEOGRAPHY()));
    MessageType schema = new MessageType("schema", type);
    return new Column(schema, schema.getColumns().get(0), !unordered);
  }

  private static Type.Repetition repetition(SchemaElement element) {
    return Type.Repetition.valueOf(element.repetition_type.name());
  }

  /**
   * The column's logical type, if that affects how values compare or are printed, and else null.
   * Old files have only a converted type, which is translated.
   */
  private static @Nullable LogicalTypeAnnotation meaning(SchemaElement element) {
    LogicalType logical = element.isSetLogicalType() ? element.logicalType : new LogicalType();
    if (logical.isSetDECIMAL()) {
      return LogicalTypeAnnotation.decimalType(
          logical.getDECIMAL().scale, logical.getDECIMAL().precision);
    } else if (logical.isSetTIMESTAMP()) {
      String unit = logical.getTIMESTAMP().unit.getSetField().name();
      return LogicalTypeAnnotation.timestampType(
          logical.getTIMESTAMP().isAdjustedToUTC, LogicalTypeAnnotation.TimeUnit.valueOf(unit));
    } else if (logical.isSetINTEGER()) {
      return LogicalTypeAnnotation.intType(
          logical.getINTEGER().bitWidth, logical.getINTEGER().isSigned);
    } else if (logical.isSetUUID() || logical.isSetFLOAT16()) {
      return logical.isSetUUID()
          ? LogicalTypeAnnotation.uuidType()
          : LogicalTypeAnnotation.float16Type();
    } else if (logical.isSetDATE() || logical.isSetSTRING()) {
      return logical.isSetDATE()
          ? LogicalTypeAnnotation.dateType()
          : LogicalTypeAnnotation.stringType();
    } else if (!element.isSetConverted_type()) {
      return null;
    }
    return switch (element.converted_type) {
      case UTF8, ENUM, JSON -> LogicalTypeAnnotation.stringType();
      case DECIMAL -> LogicalTypeAnnotation.decimalType(element.scale, element.precision);
      case DATE -> LogicalTypeAnnotation.dateType();
      case TIMESTAMP_MILLIS ->
          LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MILLIS);
      case TIMESTAMP_MICROS ->
          LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS);
      case UINT_8, UINT_16, UINT_32 -> LogicalTypeAnnotation.intType(Integer.SIZE, false);
      case UINT_64 -> LogicalTypeAnnotation.intType(Long.SIZE, false);
      default -> null;
    };
  }
}
