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
 * For an object store, where a rename is a copy. It lies in the output's {@code _temporary}, which
 * readers skip. The executors move each file to its place, and {@code _SUCCESS} comes last.
 */
final class CopiedStaging extends Staging {
  private static final String TEMPORARY = "_temporary";
  private static final String SUCCESS = "_SUCCESS";

  /** Lists the files that a run is about to put in the output. */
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
    // Another run removes our mark and then looks for this file, so one of the two sees the other.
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

  /** A task that is run again may find its file moved. */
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
      // Its run was killed while it wrote the list, and so has moved nothing.
    }
  }
}
