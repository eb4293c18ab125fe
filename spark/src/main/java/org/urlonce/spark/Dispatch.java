package org.urlonce.spark;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import org.urlonce.SplitJob;

/**
 * What the driver sends with each task. Spark sends it by Java's serialization. All else that is
 * moved is numbers, strings and bytes, which Kryo can take too.
 *
 * @param packedJob see {@link SplitJob#toBytes}
 * @param files how to reach the output
 * @param staging the directory in which the output is made
 * @param tasksAtOnce how many tasks share an executor's heap, or 0 for one on each core
 * @param localFolders {@code spark.local.dir}
 * @param reports where the tasks' reports go
 */
record Dispatch(
    Broadcast<byte[]> packedJob,
    HadoopFiles files,
    URI staging,
    int tasksAtOnce,
    String localFolders,
    CollectionAccumulator<byte[]> reports)
    implements Serializable {
  /** An executor unpacks a job once, and holds it as long as Spark holds the bytes. */
  private static final Map<byte[], SplitJob> UNPACKED = new WeakHashMap<>();

  SplitJob job() throws IOException {
    byte[] bytes = packedJob.value();
    synchronized (UNPACKED) {
      SplitJob job = UNPACKED.get(bytes);
      if (job == null) {
        job = SplitJob.fromBytes(bytes);
        UNPACKED.put(bytes, job);
      }
      return job;
    }
  }
}
