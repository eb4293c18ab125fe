package org.urlonce.spark;

import java.io.IOException;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.urlonce.Job;
import org.urlonce.Totals;
import org.urlonce.cli.Failures;
import org.urlonce.cli.RunCommand;
import org.urlonce.cli.Terminal;

/** The job that {@code spark-submit} starts. It takes the command's own options. */
public final class SparkMain {
  private SparkMain() {}

  public static void main(String[] args) {
    int status = Failures.run(() -> run(new Arguments(List.of(args))));
    if (status != 0) {
      System.exit(status);
    }
  }

  private static void run(Arguments arguments) throws IOException {
    if (arguments.printHelpIfRequested()) {
      return;
    }
    Job job = arguments.job();
    boolean talks = arguments.talks();
    SparkConf conf =
        new SparkConf()
            .setIfMissing("spark.app.name", "urlonce")
            .setIfMissing("spark.ui.showConsoleProgress", Boolean.toString(talks));
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      Totals totals = new Driver(spark, arguments, job).run();
      if (talks) {
        Terminal.say(RunCommand.summary(totals));
      }
    }
  }
}
