package org.urlonce;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.HasOwner;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.urlonce.settings.JobSettings;
import org.urlonce.work.Background;

/** Packages depend one way. */
class ArchitectureTest {
  /** Each package may use only the packages before it, and the API's value types. */
  private static final List<String> LAYERS =
      List.of(
          "settings",
          "bytes",
          "work",
          "disk",
          "codec",
          "spill",
          "publish",
          "url",
          "key",
          "format",
          "format.json",
          "format.table",
          "format.archive",
          "format.columns",
          "format.extract",
          "format.workbook",
          "format.recognize",
          "read",
          "read.source",
          "read.unpack",
          "read.catalog",
          "read.check",
          "read.chunk",
          "group",
          "sort",
          "decide",
          "write",
          "survey",
          "run.check",
          "run.plan",
          "run.resume",
          "run.output",
          "run",
          "split");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("org.urlonce");

  @Test
  void noPackageUsesALaterOne() {
    assertThat(
            CLASSES.getPackage("org.urlonce").getSubpackagesInTree().stream()
                .map(each -> each.getName().replace("org.urlonce.", ""))
                .filter(name -> !name.startsWith("regex")))
        .containsExactlyInAnyOrderElementsOf(LAYERS);
    for (int i = 0; i < LAYERS.size() - 1; i++) {
      String[] later =
          LAYERS.stream().skip(i + 1).map(name -> "org.urlonce." + name).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage("org.urlonce." + LAYERS.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(CLASSES);
    }
  }

  @Test
  void threadsAreStartedInOnePlaceWhichKeepsTheirFailures() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Background.class)
        .should()
        .callConstructorWhere(
            JavaCall.Predicates.target(
                HasOwner.Predicates.With.owner(JavaClass.Predicates.assignableTo(Thread.class))))
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(Executor.class)
        .check(CLASSES);
  }

  @Test
  void onlyOnePackageKnowsTheFormats() {
    noClasses()
        .that()
        .resideInAPackage("org.urlonce.*..")
        .and()
        .resideOutsideOfPackages("org.urlonce.format..", "org.urlonce.settings")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Format.class)
        .orShould()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage("org.urlonce.format.*")
                .and(JavaClass.Predicates.resideOutsideOfPackage("org.urlonce.format.recognize")))
        .check(CLASSES);
  }

  @Test
  void theStepsThatHandleRecordsGetOnlyTheSettingsThatTheyNeed() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..read.unpack",
            "..read.check",
            "..read.chunk",
            "..sort",
            "..write",
            "..key",
            "..spill",
            "..publish")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(JobSettings.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheEntryPointsOfTheApiReachInsideAndNothingInsideUsesThem() {
    String entryPoints = "org\\.urlonce\\.(UrlOnce|UrlNormalizer|Job|JobBuilder|SplitJob)";
    noClasses()
        .that()
        .resideInAPackage("org.urlonce")
        .and()
        .haveNameNotMatching(entryPoints)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.urlonce.*..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideInAPackage("org.urlonce.*..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(entryPoints)
        .check(CLASSES);
  }
}
