package org.urlonce.parquet;

import static java.util.Objects.requireNonNullElseGet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;
import org.urlonce.format.columns.Schema;

/**
 * Describes a file's schema in the form that the core compares, and makes the schema of an output
 * that joins several inputs.
 */
final class Schemas {
  private final Iterator<SchemaElement> rest;
  private final Metadata metadata;
  private final UnaryOperator<String> meanings;
  private final List<Schema.Node> nodes = new ArrayList<>();

  private Schemas(Iterator<SchemaElement> rest, Metadata metadata) {
    this.rest = rest;
    this.metadata = metadata;
    this.meanings = metadata.meanings();
  }

  /** The elements come depth first, and are known to form a tree. */
  static Schema describe(List<SchemaElement> elements, Metadata metadata) {
    Schemas walk = new Schemas(elements.iterator(), metadata);
    walk.addChildren(walk.rest.next(), null, false);
    return new Schema(List.copyOf(walk.nodes), metadata.meaning());
  }

  /** Makes each element optional that may be null in the joined schema. */
  static void widen(List<SchemaElement> elements, Schema joined) {
    for (int i = 0; i < joined.nodes().size(); i++) {
      if (joined.nodes().get(i).nullable()) {
        elements.get(i + 1).repetition_type = FieldRepetitionType.OPTIONAL;
      }
    }
  }

  /**
   * Adds the nodes below a group. A Parquet list is a group around a repeated group around the
   * element. Writers differ in what they call the inner two, so those get fixed names here. In the
   * old form of a list the repeated field is itself the element, and its fields keep their names.
   */
  private void addChildren(
      SchemaElement group, Schema.@Nullable Node parent, boolean wrapsElement) {
    boolean isList =
        group.converted_type == ConvertedType.LIST
            || (group.isSetLogicalType() && group.logicalType.isSetLIST());
    for (int child = 0; child < group.num_children; child++) {
      SchemaElement element = rest.next();
      boolean wraps =
          isList
              && element.num_children == 1
              && !element.name.equals("array")
              && !element.name.endsWith("_tuple");
      String name = wraps ? "list" : isList || wrapsElement ? "element" : element.name;
      Schema.Node node =
          new Schema.Node(
              parent == null ? name : parent.path() + "." + name,
              parent == null ? 0 : parent.depth() + 1,
              parent != null && parent.shape() == Schema.Shape.REPEATED
                  ? Schema.Shape.REPEATED
                  : shapeOf(element),
              typeOf(element),
              (parent == null ? meanings.apply(name) : "") + metadata.calendarOf(element),
              element.repetition_type == FieldRepetitionType.OPTIONAL);
      nodes.add(node);
      addChildren(element, node, wraps);
    }
  }

  private static Schema.Shape shapeOf(SchemaElement element) {
    LogicalType logical = requireNonNullElseGet(element.logicalType, LogicalType::new);
    if (element.repetition_type == FieldRepetitionType.REPEATED
        || logical.isSetLIST()
        || logical.isSetMAP()
        || EnumSet.of(ConvertedType.LIST, ConvertedType.MAP, ConvertedType.MAP_KEY_VALUE)
            .contains(element.converted_type)) {
      return Schema.Shape.REPEATED;
    }
    return element.num_children > 0 || !element.isSetType()
        ? Schema.Shape.STRUCT
        : RawFooterParts.isUnknown(element) ? Schema.Shape.UNKNOWN : Schema.Shape.VALUE;
  }

  /**
   * A text by which types are compared. Writers give a type in its old form (converted type), its
   * new form (logical type) or both, so the text leaves out a form that adds nothing.
   */
  private static String typeOf(SchemaElement element) {
    LogicalType logical = element.logicalType;
    ConvertedType converted = element.converted_type;
    boolean oldFormSaysAll =
        converted != null
            && logical != null
            && logical.isSet()
            && !logical.isSetTIMESTAMP()
            && !logical.isSetTIME();
    return Arrays.asList(
            element.type,
            element.type_length,
            converted == ConvertedType.INT_32 || converted == ConvertedType.INT_64
                ? null
                : converted,
            element.precision,
            element.scale,
            oldFormSaysAll ? null : logical,
            element.num_children,
            element.repetition_type == FieldRepetitionType.REPEATED)
        .toString()
        .intern();
  }
}
