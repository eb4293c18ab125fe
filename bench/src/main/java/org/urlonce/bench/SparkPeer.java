package org.urlonce.bench;

import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.monotonically_increasing_id;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark's own answers: each line at its least position, or {@code distinct()} in no order. */
public final class SparkPeer {
  private SparkPeer() {}

  /** Takes "ordered" or "distinct", the input's name and the output's. */
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("peer").getOrCreate();
    Dataset<Row> lines = spark.read().text(args[1]);
    Dataset<Row> unique =
        args[0].equals("distinct")
            ? lines.distinct()
            : lines
                .withColumn("position", monotonically_increasing_id())
                .groupBy("value")
                .agg(min("position").as("first"))
                .sort("first")
                .select("value");
    unique.write().text(args[2]);
    spark.stop();
  }
}
