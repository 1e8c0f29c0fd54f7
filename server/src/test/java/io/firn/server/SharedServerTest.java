package io.firn.server;

import io.firn.config.Settings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives all the tests of a class one server with default settings. */
@Timeout(60)
abstract class SharedServerTest {
  static Settings settings;
  static Api api;
  private static FirnServer server;

  @BeforeAll
  static void start(@TempDir Path data) {
    settings = Api.settings(data, Map.of());
    server = FirnServer.start(settings);
    api = new Api(server.port());
  }

  @AfterAll
  static void stop() {
    server.close();
  }
}
