package io.firn.pipes.files;

import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A small remote file that has been downloaded, so that no loader thread waits for it. */
final class InMemory extends Wrapped {
  private final byte[] content;

  private InMemory(FileSource.Version file, byte[] content) {
    super(file);
    this.content = content;
  }

  static InMemory read(FileSource.Version file, InputStream stream) throws IOException {
    byte[] content = new byte[Math.toIntExact(file.size())];
    ByteStreams.readFully(stream, content);
    return new InMemory(file, content);
  }

  @Override
  public InputStream open() {
    return new ByteArrayInputStream(content);
  }
}
