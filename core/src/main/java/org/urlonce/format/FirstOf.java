package org.urlonce.format;

import java.util.List;
import java.util.function.Function;
import org.urlonce.bytes.Slice;

/**
 * Finds fields that have several names, where records may differ in their names. Each record gives
 * the first of the names that it has, and a null gives way to a later name that has a value.
 */
public final class FirstOf implements Values {
  private final Values values;
  private final Field[] byName;

  /** For each field, how many names it has. */
  private final int[] counts;

  private FirstOf(List<List<String>> names, Function<List<String>, Values> finder) {
    List<String> all = names.stream().flatMap(List::stream).toList();
    this.values = finder.apply(all);
    this.byName = Field.array(all.size());
    this.counts = names.stream().mapToInt(List::size).toArray();
  }

  /** Finds {@code fields} with a finder that knows only single names. */
  public static Values names(List<String> fields, Function<List<String>, Values> finder) {
    List<List<String>> names = fields.stream().map(Names::alternatives).toList();
    return names.stream().allMatch(own -> own.size() == 1)
        ? finder.apply(fields)
        : new FirstOf(names, finder);
  }

  @Override
  public void find(Slice record, Field[] fields) throws BadRecordException {
    values.find(record, byName);
    for (int field = 0, first = 0; field < fields.length; first += counts[field++]) {
      Field best = byName[first];
      for (int name = first + 1; name < first + counts[field]; name++) {
        best = weight(byName[name]) > weight(best) ? byName[name] : best;
      }
      fields[field].set(best);
    }
  }

  @Override
  public boolean takeElement(Slice array, Field element) {
    return values.takeElement(array, element);
  }

  @Override
  public List<String> names(Slice record) {
    return values.names(record);
  }

  private static int weight(Field field) {
    return field.state == Field.State.MISSING ? 0 : field.state == Field.State.NULL ? 1 : 2;
  }
}
