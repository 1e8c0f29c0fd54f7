package io.firn.storage;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Immutable objects under slash-separated keys. Failures are STORAGE_UNAVAILABLE. */
public interface ObjectStore {
  /** An object being written. It exists only once {@link #finish} has returned. */
  interface Upload extends AutoCloseable {
    /** Appends the buffer's remaining bytes. */
    void write(ByteBuffer bytes);

    /** Makes the object durable. */
    void finish();

    /** Abandons the object unless it was finished. */
    @Override
    void close();
  }

  Upload create(String key);

  InputStream read(String key);

  /** The keys that start with {@code prefix}, unfinished uploads of a crashed writer included. */
  List<String> list(String prefix);

  /** Does nothing if the object is not there. */
  void delete(String key);
}
