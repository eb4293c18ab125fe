package org.urlonce.spark;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Staging for a file system with atomic renames. The staging directory lies beside the output. The
 * files are gathered in one folder, which is then renamed to be the output.
 */
final class RenamedStaging extends Staging {
  RenamedStaging(String name, FileSystem files, Path output) {
    super(name, files, output, output.getParent(), "." + output.getName() + ".urlonce-");
  }

  @Override
  boolean clearOutput(List<Path> others) throws IOException {
    return list(output).isEmpty();
  }

  /**
   * Renames the other run's directory before deleting it, so that a run which is still alive cannot
   * publish a part of its files.
   */
  @Override
  void remove(Path other) throws IOException {
    Path taken = HadoopFiles.child(hidden, other.getName());
    if (files.rename(other, taken)) {
      files.delete(taken, true);
    }
  }

  @Override
  void publish(JavaSparkContext spark, List<String> written, List<String> names)
      throws IOException {
    Path gathered = new Path(hidden, "output");
    files.mkdirs(gathered);
    for (int i = 0; i < written.size(); i++) {
      move(
          files,
          HadoopFiles.child(hidden, written.get(i)),
          HadoopFiles.child(gathered, names.get(i)));
    }
    checkIntact();
    // If the output existed, Hadoop would move the folder into it. The delete fails if anything has
    // been put in the output meanwhile.
    files.delete(output, false);
    move(files, gathered, output);
  }
}
