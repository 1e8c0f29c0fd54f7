package io.firn.pipes.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a rig of its own, and a folder that stages may read. */
@Timeout(120)
abstract class RigTest {
  Path home;
  Path root;
  FileRig rig;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    home = folder.toRealPath();
    root = Files.createDirectory(home.resolve("root"));
    rig = new FileRig(root.resolve("data"), Map.of("stages.file_roots", root.toString()));
  }

  @AfterEach
  void close() {
    rig.close();
  }

  static Path write(Path file, String content) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }
}
