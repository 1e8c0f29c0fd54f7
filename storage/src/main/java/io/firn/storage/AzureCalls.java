package io.firn.storage;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.storage.blob.specialized.BlobInputStream;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** Turns the failures of Azure's SDK into those of any bucket, without their secrets. */
final class AzureCalls {
  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

  private AzureCalls() {}

  static void run(Runnable request) {
    var unused =
        call(
            () -> {
              request.run();
              return true;
            });
  }

  static <T> T call(Supplier<T> request) {
    try {
      return request.get();
    } catch (RuntimeException e) {
      throw e instanceof BucketFailure own ? own : failure(e);
    }
  }

  /** Only the root cause is kept, as the SDK's own messages can hold the signed URL. */
  private static BucketFailure failure(Exception failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof HttpResponseException refusal) {
        return BucketFailure.refused(
            refusal.getResponse().getStatusCode(),
            refusal.getResponse().getHeaders().getValue(ERROR_CODE));
      }
    }
    Throwable cause =
        Throwables.getCausalChain(failure).stream()
            .filter(IOException.class::isInstance)
            .findFirst()
            .orElse(failure);
    String words = cause.toString().replaceAll("sig=[^&\\s]*", "sig=***");
    return BucketFailure.unanswered(
        cause instanceof SSLException ? new SSLException(words) : new IOException(words));
  }

  /**
   * Reports a block that cannot be fetched as any stream does. It skips by reading, since the SDK
   * would fetch its block again.
   */
  static final class Body extends InputStream {
    private final BlobInputStream blocks;

    Body(BlobInputStream blocks) {
      this.blocks = blocks;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      try {
        return length == 0 ? 0 : blocks.read(target, offset, length);
      } catch (IOException | RuntimeException e) {
        throw new IOException(failure(e).getMessage());
      }
    }

    @Override
    public void close() {
      blocks.close();
    }
  }
}
