package org.urlonce.format;

import java.io.Serializable;

/**
 * What some records held in one of the fields of {@code --sum}, {@code --where} or {@code --keep}.
 * The texts are for messages, and are empty if there is nothing to tell.
 *
 * @param isPresent whether any record has the field
 * @param instead which fields a record has that lacks this one
 * @param hasNumber whether a value is a number; only noted if the field is to equal a number
 * @param text the first value that is no number, in that case
 * @param doubt whether the points in its numbers are decimal points
 * @param unused what was wrong with the first value that a lenient job has taken as no value
 */
public record FieldSample(
    boolean isPresent,
    String instead,
    boolean hasNumber,
    String text,
    PointDoubt doubt,
    String unused)
    implements Serializable {
  public static final FieldSample NONE =
      new FieldSample(false, "", false, "", new PointDoubt(), "");

  /** What these records and some later ones held. */
  public FieldSample and(FieldSample later) {
    return new FieldSample(
        isPresent || later.isPresent,
        instead.isEmpty() ? later.instead : instead,
        hasNumber || later.hasNumber,
        text.isEmpty() ? later.text : text,
        doubt.and(later.doubt),
        unused.isEmpty() ? later.unused : unused);
  }
}
