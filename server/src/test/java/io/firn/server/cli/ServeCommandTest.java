package io.firn.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeCommandTest {
  @TempDir Path folder;

  @Test
  void saysWhereItIsAndStopsCleanlyOnASignal() throws Exception {
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--port=0")
            .directory(folder.toFile())
            .redirectError(log.toFile())
            .start();
    try (BufferedReader output = process.inputReader(UTF_8)) {
      List<String> lines = output.lines().limit(4).toList();
      assertThat(lines).as(Files.readString(log)).hasSize(4);
      assertThat(lines.get(2)).endsWith(folder.toRealPath() + "/firn-data/inbox/<table>/");
      String url = lines.get(1).substring(lines.get(1).indexOf("http"));
      assertThat(Run.of("sql", "--url", url, "CREATE TABLE t").exit()).isZero();

      process.toHandle().destroy();

      assertThat(process.waitFor()).isEqualTo(143);
      // SQLite removes its write-ahead log only when it is closed properly.
      assertThat(folder.resolve("firn-data/catalog.db-wal")).doesNotExist();
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void aBusyPortGetsOneLine() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Run run = Run.of("serve", "--data", folder.toString(), "--port", "" + taken.getLocalPort());

      assertThat(run.exit()).isEqualTo(1);
      assertThat(run.err()).contains("" + taken.getLocalPort()).hasLineCount(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--port=http, 1, http.port cannot be 'http'",
    "--set=query.timeot=1s, 1, did you mean query.timeout?",
    "--prot=1, 2, --port"
  })
  void aBadFlagIsNamed(String flag, int exit, String expected) {
    Run run = Run.of("serve", "--data", folder.toString(), flag);

    assertThat(run.exit()).isEqualTo(exit);
    assertThat(run.err()).contains(expected);
  }
}
