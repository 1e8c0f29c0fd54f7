package io.firn.pipes;

import io.firn.query.load.PipeStatus;

/** One pipe at work under one version of its definitions. It recovers from failures by itself. */
public interface RunningPipe extends AutoCloseable {
  /** Quick, and never waits for the source. */
  PipeStatus status();

  /** On return, nothing more is committed. */
  @Override
  void close();
}
