package org.urlonce.decide;

import java.io.IOException;
import org.urlonce.group.Tally;

/**
 * One thread's way to send verdicts to the records that they are about. A record gets one at most.
 */
public interface VerdictSink {
  void send(long position, long verdict) throws IOException;

  /** Sends a verdict to the survivor of a tally, together with the tally's sums. */
  void send(Tally survivor, long verdict) throws IOException;

  /** Called after this thread's last verdict. */
  void finish();
}
