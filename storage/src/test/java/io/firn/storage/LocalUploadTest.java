package io.firn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalUploadTest {
  @Test
  void aWriteThatCannotBeDirectIsPlain(@TempDir Path folder) throws IOException {
    int third = (1 << 20) + 12_345;
    byte[] content = new byte[3 * third];
    new Random(1).nextBytes(content);
    Path unfinished = folder.resolve("unfinished");
    Path target = folder.resolve("target");
    try (LocalUpload upload = new LocalUpload(unfinished, target)) {
      upload.write(ByteBuffer.wrap(content, 0, third));
      // A direct write opens the file again by its name, so this makes one fail.
      Path aside = Files.move(unfinished, folder.resolve("aside"));
      upload.write(ByteBuffer.wrap(content, third, third));
      Files.move(aside, unfinished);
      upload.write(ByteBuffer.wrap(content, 2 * third, third));
      upload.finish();
    }
    assertThat(Arrays.mismatch(Files.readAllBytes(target), content)).isEqualTo(-1);
  }
}
