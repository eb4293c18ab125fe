package org.urlonce.run;

import org.urlonce.Listener;

/**
 * Says once that the output waits for the end of the input, if someone may be watching a live pipe.
 */
final class WaitNotice {
  private final Listener listener;
  private boolean wanted;
  private boolean idled;
  private boolean streamed;
  private boolean waits;

  /** A notice that is given only if it is {@code wanted}. */
  WaitNotice(Listener listener, boolean wanted) {
    this.listener = listener;
    this.wanted = wanted;
  }

  /** A method begins that does, or does not, write records as they come. */
  synchronized void streaming(boolean streams) {
    streamed |= streams;
    waits = !streams;
    tell();
  }

  /** An input has long been silent. */
  synchronized void idle() {
    idled = true;
    tell();
  }

  private void tell() {
    if (wanted && idled && waits) {
      wanted = false;
      listener.notice(
          streamed
              ? "the distinct keys have outgrown the memory, so the rest waits for the end of the input; --seen has no such limit"
              : "with these options, the output waits for the end of the input");
    }
  }
}
