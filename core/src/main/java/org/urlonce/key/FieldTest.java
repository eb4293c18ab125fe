package org.urlonce.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Function;
import org.urlonce.bytes.Slice;
import org.urlonce.settings.Condition;

/** A {@link Condition} that is compiled and ready to test fields. All threads share it. */
public final class FieldTest implements Serializable {
  private static final long serialVersionUID = 1;

  private final boolean wantsEqual;
  private final byte[] value;
  private final KeyPattern[] pattern;

  /** {@code compiler} compiles the condition's pattern, if it has one. */
  public FieldTest(Condition condition, Function<String, KeyPattern> compiler) {
    this.wantsEqual = condition.test() == Condition.Test.EQUALS;
    this.value = condition.value().getBytes(UTF_8);
    this.pattern =
        condition.test() == Condition.Test.MATCHES
            ? new KeyPattern[] {compiler.apply(condition.value())}
            : new KeyPattern[0];
  }

  boolean holdsFor(Slice field, KeyPattern.Texts texts) {
    return pattern.length > 0
        ? KeyPattern.anyIn(field, pattern, texts)
        : wantsEqual == (field.length() == value.length && field.startsWith(value));
  }

  long bytes() {
    return Arrays.stream(pattern).mapToLong(KeyPattern::bytes).sum();
  }
}
