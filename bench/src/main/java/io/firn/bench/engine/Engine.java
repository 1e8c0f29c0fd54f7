package io.firn.bench.engine;

import io.firn.bench.data.Probe;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;

/**
 * A running engine that holds one data set in one table. An IOException is the engine's failure.
 */
public interface Engine extends AutoCloseable {
  /** Drops the table and does whatever else must not be timed. */
  void prepare() throws IOException;

  /** Returns once the rows are durable and a query has counted them, with that count. */
  long load(Duration limit) throws IOException, TimeoutException;

  /** The probe's count and total, as text. */
  List<String> answer(Probe probe) throws IOException;

  long storedBytes() throws IOException;

  Child process();

  @Override
  default void close() {
    process().close();
  }
}
