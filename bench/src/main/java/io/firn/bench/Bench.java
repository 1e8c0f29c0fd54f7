package io.firn.bench;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point behind {@code bench/run}. */
@Command(name = "bench/run", subcommands = GenerateCommand.class)
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }
}
