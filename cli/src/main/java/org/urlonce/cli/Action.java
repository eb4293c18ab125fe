package org.urlonce.cli;

/** What a command does once its options are set. */
public interface Action {
  void run() throws Exception;
}
