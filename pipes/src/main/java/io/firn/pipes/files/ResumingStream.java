package io.firn.pipes.files;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;

/** One version of an object, read on from the same byte whenever its connection breaks. */
final class ResumingStream extends InputStream {
  /** The version that was being read is gone. */
  static final class Changed extends IOException {
    private static final long serialVersionUID = 1;

    Changed(String message) {
      super(message);
    }
  }

  interface Opener {
    /** Retries by itself, and never gives another version. */
    ResponseInputStream<?> openAt(long offset) throws IOException;
  }

  private static final int MAX_BREAKS_WITHOUT_PROGRESS = 3;

  private final long size;
  private final Opener opener;
  private ResponseInputStream<?> body;
  private long position;

  ResumingStream(long size, ResponseInputStream<?> body, Opener opener) {
    this.size = size;
    this.body = body;
    this.opener = opener;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (position == size) {
      return length == 0 ? 0 : -1;
    }
    for (int breaks = 1; ; breaks++) {
      try {
        int count = body.read(target, offset, (int) Math.min(length, size - position));
        if (count < 0) {
          throw new IOException("the connection ended early");
        }
        position += count;
        return count;
      } catch (IOException | SdkException e) {
        body.abort();
        if (breaks == MAX_BREAKS_WITHOUT_PROGRESS) {
          throw new IOException("the download keeps breaking at byte " + position, e);
        }
        body = opener.openAt(position);
      }
    }
  }

  @Override
  public void close() {
    if (position == size) {
      IOUtils.closeQuietly(body);
    } else {
      body.abort(); // closing would download the rest
    }
  }
}
