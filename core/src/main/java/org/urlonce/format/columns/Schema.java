package org.urlonce.format.columns;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.urlonce.UrlOnceException;
import org.urlonce.format.MismatchException;
import org.urlonce.format.Names;

/**
 * What a file of columns holds.
 *
 * @param nodes its columns and the groups that hold them, depth first
 * @param meaning what its metadata say of all values, such as a unit
 */
public record Schema(List<Node> nodes, String meaning) implements Serializable {
  /** What a node has in each row. */
  public enum Shape {
    /** One value, which can be a key. */
    VALUE,
    /** One value of a type that is not known. */
    UNKNOWN,
    STRUCT,
    /** It is a list or a map, or lies in one. */
    REPEATED
  }

  /**
   * A column, or a group of them.
   *
   * @param path its name, prefixed with the names of its groups and joined by dots
   * @param depth how many groups it lies in
   * @param shape what it has in each row
   * @param type a text that is equal in two files exactly if they store the values in the same way
   * @param meaning what the file's metadata add to the type, such as a unit
   * @param nullable whether it may be null
   */
  public record Node(
      String path, int depth, Shape shape, String type, String meaning, boolean nullable)
      implements Serializable {}

  /** The names of the columns that can be keys. */
  List<String> values() {
    return nodes.stream().filter(node -> node.shape == Shape.VALUE).map(Node::path).toList();
  }

  /** The names of the top-level columns, in the order in which column numbers count them. */
  List<String> topLevel() {
    return nodes.stream().filter(node -> node.depth == 0).map(Node::path).toList();
  }

  /** The index among {@link #values} of the column that a field names or numbers, or -1. */
  int find(String file, String field) throws UrlOnceException {
    List<String> paths = Stream.concat(values().stream(), nodes.stream().map(Node::path)).toList();
    int index = Names.find(field, topLevel(), paths);
    if (index < 0) {
      return index;
    } else if (index >= values().size()) {
      String what =
          switch (nodes.get(index - values().size()).shape) {
            case REPEATED -> "is a list or a map, or lies in one";
            case STRUCT -> "is a struct; name one of its fields after a dot";
            default -> "has a type that is not known";
          };
      throw new UrlOnceException(
          file + ": the column '" + paths.get(index) + "' cannot be compared: it " + what);
    } else if (Collections.frequency(values(), paths.get(index)) > 1) {
      throw new UrlOnceException(
          file + ": several columns have the path '" + paths.get(index) + "'");
    }
    return index;
  }

  /**
   * The schema of a file with the rows of both schemas. A column is nullable if it is in either.
   */
  Schema join(Schema other) throws MismatchException {
    List<Node> both = new ArrayList<>();
    for (int i = 0; i < Math.max(nodes.size(), other.nodes.size()); i++) {
      if (i == nodes.size() || i == other.nodes.size()) {
        throw new MismatchException(
            "different schemas: only one has the column '"
                + (i == nodes.size() ? other.nodes : nodes).get(i).path
                + "'");
      }
      both.add(join(nodes.get(i), other.nodes.get(i)));
    }
    if (!meaning.equals(other.meaning)) {
      throw new MismatchException(
          "metadata that give their values" + twoMeanings(meaning, other.meaning));
    }
    return new Schema(List.copyOf(both), meaning);
  }

  private static Node join(Node one, Node other) throws MismatchException {
    if (!one.path.equals(other.path) || one.depth != other.depth) {
      throw new MismatchException(
          "different schemas: one has the column '"
              + one.path
              + "' where the other has '"
              + other.path
              + "'");
    } else if (!one.type.equals(other.type)) {
      throw new MismatchException("different schemas: the column '" + one.path + "' has two types");
    } else if (!one.meaning.equals(other.meaning)) {
      throw new MismatchException(
          "metadata that give the column '"
              + one.path
              + "'"
              + twoMeanings(one.meaning, other.meaning));
    }
    return one.nullable ? one : other;
  }

  private static String twoMeanings(String one, String other) {
    return " two meanings (" + show(one) + "; " + show(other) + ")";
  }

  private static String show(String meaning) {
    return meaning.isEmpty()
        ? "none"
        : meaning.length() > 100 ? meaning.substring(0, 100) + "..." : meaning;
  }

  /** The paths of all columns of strings. */
  List<String> strings(String file) throws UrlOnceException {
    List<Node> strings =
        nodes.stream()
            .filter(node -> node.type.contains("UTF8") || node.type.contains("STRING"))
            .toList();
    for (Node node : strings) {
      if (node.shape == Shape.REPEATED) {
        throw new UrlOnceException(
            file
                + ": --extract cannot look into the list or map '"
                + node.path
                + "'; name a column with --key");
      }
    }
    return strings.stream().map(Node::path).toList();
  }
}
