package org.urlonce.cli;

import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;

/** The help option of every command. */
public final class HelpOptions {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = 1000,
      description = "Show this help.")
  boolean help;

  /** The version in the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"urlonce " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
