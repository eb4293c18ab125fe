package org.urlonce.bench;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A program in a race. Its scripts run in the track's folder, and it writes to {@code out}.
 *
 * @param name what the table calls it
 * @param script the command that is measured
 * @param before what is done first, and not timed
 * @param feeder a command that is piped into it, or nothing
 * @param drain a command that it is piped into, or nothing
 * @param checked whether it must write the same lines as the other checked entrants
 * @param once whether it is too slow to be run more than once
 */
record Entrant(
    String name,
    String script,
    String before,
    String feeder,
    String drain,
    boolean checked,
    boolean once) {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  static Entrant of(String name, String script) {
    return new Entrant(name, script, "", "", "", true, false);
  }

  static Entrant urlonce(String name, String arguments) {
    return of(
        name,
        "\"$ROOT/urlonce\" -T . --stats stats "
            + arguments
            + (arguments.contains("-o ") || arguments.contains("--output-dir ") ? "" : " -o out"));
  }

  static Entrant sort(String file) {
    return of("GNU sort", "sort -u -S 1G --parallel=" + CORES + " -T . " + file + " -o out");
  }

  static Entrant awk(String file) {
    return of("awk", "awk '!seen[$0]++' " + file + " > out");
  }

  /** A class that runs a query. */
  static Entrant duckDb(Class<?> peer, String arguments) {
    return of(
        "DuckDB",
        "java -Xmx32m -XX:+UseSerialGC -cp \"$CLASSES\" " + peer.getName() + " " + arguments);
  }

  /** A class that is run in one JVM with Spark, as {@code spark-submit} does for a local master. */
  static Entrant spark(String name, String mainAndArguments) {
    String opens =
        Stream.of(
                "java.lang",
                "java.lang.invoke",
                "java.nio",
                "java.util",
                "sun.nio.ch",
                "sun.util.calendar")
            .map(each -> " --add-opens=java.base/" + each + "=ALL-UNNAMED")
            .collect(Collectors.joining());
    String build = "$ROOT/submit/target/quick";
    return of(
        name,
        "java -Xmx1g"
            + opens
            + " -Dlog4j2.configurationFile=urlonce-log4j2.properties -Dspark.ui.enabled=false -Dspark.local.dir=."
            + " '-Dspark.master=local["
            + CORES
            + "]' -Dspark.extraListeners=org.urlonce.bench.ShuffleMeter"
            + " -cp \""
            + build
            + "/home/jars/*:"
            + build
            + "/urlonce-spark.jar:$ROOT/bench/target/quick/classes\" "
            + mainAndArguments);
  }

  Entrant after(String before) {
    return new Entrant(name, script, before, feeder, drain, checked, once);
  }

  Entrant fedBy(String feeder) {
    return new Entrant(name, script, before, feeder, drain, checked, once);
  }

  Entrant drainedBy(String drain) {
    return new Entrant(name, script, before, feeder, drain, false, once);
  }

  /** It writes other lines than the distinct ones of the race's input. */
  Entrant unchecked() {
    return new Entrant(name, script, before, feeder, drain, false, once);
  }

  /** It may have only 64 files open. */
  Entrant withFewFiles() {
    return new Entrant(name, "prlimit --nofile=64 " + script, before, feeder, drain, checked, once);
  }

  Entrant onlyOnce() {
    return new Entrant(name, script, before, feeder, drain, checked, true);
  }
}
