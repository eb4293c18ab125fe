package org.urlonce.spark;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.urlonce.UrlOnceException;

/**
 * Staging for an object store, where a rename is a copy. The staging directory lies in the output's
 * {@code _temporary}, which readers skip. The executors move each file to its final path, and
 * {@code _SUCCESS} is written last.
 */
final class CopiedStaging extends Staging {
  private static final String TEMPORARY = "_temporary";
  private static final String SUCCESS = "_SUCCESS";

  /** The file that names the files which a run is about to move into the output. */
  private static final String MOVING = "moving";

  private final HadoopFiles store;
  private boolean isWhole;

  CopiedStaging(String name, HadoopFiles store, Path output) throws IOException {
    super(name, store.of(output), output, new Path(output, TEMPORARY), "urlonce-");
    this.store = store;
  }

  @Override
  boolean clearOutput(List<Path> others) throws IOException {
    if (files.exists(new Path(output, SUCCESS))) {
      return false;
    }
    for (Path other : others) {
      takeBack(other);
    }
    return isEmpty();
  }

  @Override
  void remove(Path other) throws IOException {
    files.delete(other, true);
  }

  @Override
  void publish(JavaSparkContext spark, List<String> written, List<String> names)
      throws IOException {
    if (!isIntact() || !isEmpty()) {
      throw new UrlOnceException(name + ": another run has begun to write it");
    }
    List<String[]> moves = new ArrayList<>();
    try (DataOutputStream list = files.create(new Path(hidden, MOVING))) {
      list.writeInt(names.size());
      for (int i = 0; i < names.size(); i++) {
        list.writeUTF(names.get(i));
        moves.add(
            new String[] {
              HadoopFiles.child(hidden, written.get(i)).toUri().toString(),
              HadoopFiles.child(output, names.get(i)).toUri().toString()
            });
      }
    }
    moveOnExecutors(spark, store, moves);
    checkIntact();
    // A run that takes over removes our INTACT file and then looks for _SUCCESS. We create _SUCCESS
    // and then look for INTACT, so at least one of the two runs notices the other.
    files.create(new Path(output, SUCCESS)).close();
    isWhole = isIntact();
    if (!isWhole) {
      files.delete(new Path(output, SUCCESS), false);
      checkIntact();
    }
  }

  @Override
  public void close() throws IOException {
    if (!isWhole && isIntact()) {
      takeBack(hidden);
    }
    super.close();
    if (list(hidden.getParent()).isEmpty()) {
      files.delete(hidden.getParent(), false);
    }
    if (!isWhole && !output.isRoot() && list(output).isEmpty()) {
      files.delete(output, false);
    }
  }

  /** Moves the files in parallel. A task that is run again skips a file that is already moved. */
  private static void moveOnExecutors(
      JavaSparkContext spark, HadoopFiles store, List<String[]> moves) {
    spark
        .parallelize(moves, Math.max(1, Math.min(moves.size(), 4 * spark.defaultParallelism())))
        .foreach(
            move -> {
              Path to = new Path(URI.create(move[1]));
              if (!store.of(to).exists(to)) {
                move(store.of(to), new Path(URI.create(move[0])), to);
              }
            });
  }

  private boolean isEmpty() throws IOException {
    return list(output).stream().allMatch(entry -> entry.getName().equals(TEMPORARY));
  }

  /** Removes the files that a run has put in the output, and the folders that are empty then. */
  private void takeBack(Path staged) throws IOException {
    Path moving = new Path(staged, MOVING);
    if (!files.exists(moving)) {
      return;
    }
    try (DataInputStream list = files.open(moving)) {
      for (int left = list.readInt(); left > 0; left--) {
        Path file = HadoopFiles.child(output, list.readUTF());
        for (Path gone = file;
            holds(gone) && !gone.equals(output) && (gone.equals(file) || list(gone).isEmpty());
            gone = gone.getParent()) {
          files.delete(gone, false);
        }
      }
    } catch (EOFException cutShort) {
      // That run was killed while it wrote the names, so it has not moved any file.
    }
  }
}
