package io.firn.ingest;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Keeps a failure to fetch an input's bytes apart from what decoders throw about their content. */
final class FetchedStream extends ProxyInputStream {
  FetchedStream(InputStream stored) {
    super(stored);
  }

  @Override
  protected void handleIOException(IOException failure) {
    throw new Input.Interrupted(failure);
  }
}
