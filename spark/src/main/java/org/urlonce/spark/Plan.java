package org.urlonce.spark;

import java.io.Serializable;
import java.net.URI;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.SerializableConfiguration;
import org.urlonce.format.Layout;
import org.urlonce.key.KeyPlan;

/**
 * What every task is told.
 *
 * @param arguments the command line
 * @param hadoop how to reach the files
 * @param splits all of them, by index
 * @param keys how keys are made
 * @param plainLines whether the inputs are plain lists
 * @param layout that of the input whose header stands above the output
 * @param partitions how many tasks compare keys
 * @param seed of the hash that sends a key to one of those
 * @param staging the directory in which the output is made
 * @param reports where each read of a split is reported
 */
record Plan(
    Arguments arguments,
    Broadcast<SerializableConfiguration> hadoop,
    Broadcast<List<Split>> splits,
    Broadcast<KeyPlan> keys,
    boolean plainLines,
    Layout layout,
    int partitions,
    long seed,
    URI staging,
    CollectionAccumulator<Report> reports)
    implements Serializable {}
