package org.urlonce;

import java.io.IOException;
import org.urlonce.bytes.KeyHash;
import org.urlonce.disk.Disk;
import org.urlonce.run.Engine;

/** Lets the tests of this module bring a disk of their own. */
public final class Engines {
  private Engines() {}

  public static Totals run(Job job, Disk disk) throws IOException {
    return Engine.run(job.settings(), disk, KeyHash::random);
  }
}
