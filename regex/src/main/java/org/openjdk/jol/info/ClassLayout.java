package org.openjdk.jol.info;

/**
 * Stands in for a class of JOL (Java Object Layout). The pattern library's byte slices ask it for
 * their own size when they are loaded, and nothing here uses the answer. The real class would take
 * a second to load, start a second JVM to inspect this one, and print warnings to standard output.
 */
public final class ClassLayout {
  private ClassLayout() {}

  public static ClassLayout parseClass(Class<?> type) {
    return new ClassLayout();
  }

  public long instanceSize() {
    return 0;
  }
}
