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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalUploadTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, (1 << 20) - 1, 1 << 20, (1 << 20) + 1, 2 << 20, (9 << 20) + 77})
  void writesOfAnySizeMakeTheSameFile(int size, @TempDir Path folder) throws IOException {
    Random random = new Random(size);
    byte[] content = new byte[size];
    random.nextBytes(content);
    Path target = folder.resolve("target");
    try (LocalUpload upload = new LocalUpload(folder.resolve("unfinished"), target)) {
      for (int at = 0; at < size; ) {
        int length = Math.min(size - at, random.nextInt(1 << random.nextInt(23)));
        upload.write(ByteBuffer.wrap(content, at, length));
        at += length;
      }
      upload.finish();
    }
    assertThat(Arrays.mismatch(Files.readAllBytes(target), content)).isEqualTo(-1);
  }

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
