package io.firn.server.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A data folder that can run out of space: a small tmpfs where this user may mount one, and
 * otherwise a limit on the size of the server's files. The machine's own disk is never filled.
 */
final class Disk implements AutoCloseable {
  private static final int MEGABYTES = 256;

  private final Path folder;
  private final boolean mounted;
  private final Thread unmountAtExit = new Thread(this::unmount);

  Disk(Path folder) throws IOException {
    this.folder = Files.createDirectory(folder);
    mounted =
        !Boolean.getBoolean("firn.noMount")
            && run(
                "mount",
                "-t",
                "tmpfs",
                "-o",
                "size=" + MEGABYTES + "m",
                "tmpfs",
                folder.toString());
    if (mounted) {
      Runtime.getRuntime().addShutdownHook(unmountAtExit);
    }
  }

  Path data() {
    return folder.resolve("data");
  }

  /** Call it again to take the space that the server has freed since. */
  void fill(long pid) throws IOException {
    if (!mounted) {
      limitFiles(pid, "0");
      return;
    }
    assertThat(Files.getFileStore(folder).getTotalSpace()).isEqualTo((long) MEGABYTES << 20);
    byte[] megabyte = new byte[1 << 20];
    try (OutputStream out =
        Files.newOutputStream(ballast(), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      for (int written = 0; written < MEGABYTES; written++) {
        out.write(megabyte);
      }
    } catch (IOException expected) {
      // It is full.
    }
  }

  void free(long pid) throws IOException {
    if (mounted) {
      Files.delete(ballast());
    } else if (ProcessHandle.of(pid).isPresent()) {
      limitFiles(pid, "unlimited");
    }
  }

  private Path ballast() {
    return folder.resolve("ballast");
  }

  private static void limitFiles(long pid, String softLimit) {
    assertThat(run("prlimit", "--pid=" + pid, "--fsize=" + softLimit + ":")).as("prlimit").isTrue();
  }

  private static boolean run(String... command) {
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      return process.onExit().join().exitValue() == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  private void unmount() {
    assertThat(run("umount", "--lazy", folder.toString())).as("umount %s", folder).isTrue();
  }

  @Override
  public void close() {
    if (mounted) {
      Runtime.getRuntime().removeShutdownHook(unmountAtExit);
      unmount();
    }
  }

  @Override
  public String toString() {
    return mounted ? "a tmpfs of " + MEGABYTES + " MB" : "a file-size limit";
  }
}
