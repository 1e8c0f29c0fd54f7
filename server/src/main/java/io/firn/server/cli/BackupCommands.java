package io.firn.server.cli;

import io.firn.catalog.Backups;
import io.firn.config.Settings;
import io.firn.storage.TableStore;
import java.nio.file.Path;
import java.time.Clock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * {@code firn backup} and {@code firn restore}, which work on the catalog and the store directly.
 */
final class BackupCommands {
  private BackupCommands() {}

  private abstract static class Transfer implements Runnable {
    private final Terminal terminal;
    @Mixin private SettingsOptions options = new SettingsOptions();

    @Parameters(paramLabel = "FOLDER", description = "The backup's folder.")
    private Path folder = Path.of("");

    Transfer(Terminal terminal) {
      this.terminal = terminal;
    }

    /** Returns what to tell the user. */
    abstract String transfer(Settings settings, TableStore store, Path backup);

    @Override
    public void run() {
      Settings settings = options.load();
      try (TableStore store = TableStore.open(settings)) {
        terminal.print(transfer(settings, store, folder) + "\n");
      }
    }
  }

  @Command(
      name = "backup",
      description =
          "Copies the catalog and all files into a new folder, while the server runs or not.")
  static final class Backup extends Transfer {
    Backup(Terminal terminal) {
      super(terminal);
    }

    @Override
    String transfer(Settings settings, TableStore store, Path backup) {
      return "Backed up "
          + describe(Backups.backUp(settings, store, backup, Clock.systemUTC()))
          + " to "
          + backup
          + ".";
    }
  }

  @Command(
      name = "restore",
      description = "Fills a new data folder, or an empty catalog, from a backup.")
  static final class Restore extends Transfer {
    Restore(Terminal terminal) {
      super(terminal);
    }

    @Override
    String transfer(Settings settings, TableStore store, Path backup) {
      return "Restored "
          + describe(Backups.restore(backup, settings, store))
          + ". Start firn serve with the same options.";
    }
  }

  private static String describe(Backups.Summary summary) {
    String keys =
        summary.keyIds().isEmpty()
            ? ""
            : " (needing the key(s) " + String.join(", ", summary.keyIds()) + ")";
    return "%d table(s) with %d file(s) of %d bytes%s"
        .formatted(summary.tables(), summary.files(), summary.bytes(), keys);
  }
}
