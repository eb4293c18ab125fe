package org.urlonce.spark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** This module is an ordinary client, of the core and of Spark. */
class BoundaryTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("org.urlonce.spark");

  @Test
  void itUsesOnlyTheApiOfTheCore() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .haveNameMatching("(?!org\\.urlonce\\.).*|org\\.urlonce\\.(spark\\.)?[A-Z][\\w$]*")
        .check(CLASSES);
  }

  /** Each of these is in Spark's published Java API, and is the same for Scala 2.12 and 2.13. */
  @Test
  void itUsesOnlyWhatAllSparksShare() {
    String ofSpark =
        "api\\.java\\..*|broadcast\\.Broadcast|util\\.(CollectionAccumulator|TaskCompletionListener)|(Hash)?Partitioner|Spark(Conf|Context|Exception)|TaskContext";
    classes()
        .should()
        .onlyDependOnClassesThat()
        .haveNameMatching(
            "(?!org\\.apache\\.spark\\.|scala\\.).*|scala\\.Tuple2|org\\.apache\\.spark\\.("
                + ofSpark
                + ")")
        .check(CLASSES);
  }
}
