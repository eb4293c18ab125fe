package org.urlonce;

import java.util.List;

/** Hears how a run is going. Calls come from the run's threads, and should return quickly. */
public interface Listener {
  /** Hears nothing. */
  Listener SILENT = new Listener() {};

  /**
   * The phases that the run now expects, in their order. It may change its plan, and a phase may
   * turn out not to be needed.
   */
  default void plan(List<String> phases) {}

  /**
   * Some more of a phase is done.
   *
   * @param phase a word such as "reading", "merging" or "writing"
   * @param done bytes so far
   * @param total bytes in the phase, or -1 where that is not known
   */
  default void progress(String phase, long done, long total) {}

  /** The first bytes are about to go to a pipe, a terminal or a caller's stream. */
  default void outputBegins() {}

  /** One line that the user should see, such as why the output has stopped for now. */
  default void notice(String message) {}
}
