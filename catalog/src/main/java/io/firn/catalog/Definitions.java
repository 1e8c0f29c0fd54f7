package io.firn.catalog;

import io.firn.core.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Stages, file formats and pipes. {@code kind} is the class of one of the definition records. If a
 * stage's credentials cannot be decrypted, the stage is still returned with their names, and
 * reading one of their values fails with INVALID_SETTING.
 */
public interface Definitions {
  /** A definition as stored. Replacing it keeps {@code createdAt} and raises {@code revision}. */
  record Stored<T extends Definition>(T definition, long revision, Instant createdAt) {}

  <T extends Definition> Optional<Stored<T>> find(Class<T> kind, TableName name);

  /** In order of name. */
  <T extends Definition> List<Stored<T>> list(Class<T> kind);

  /** Returns false, and changes nothing, if the name is taken. */
  boolean create(Definition definition);

  /** Creates or replaces. A pipe keeps its queue, offsets and history. */
  void put(Definition definition);

  /** Returns whether there was one. A pipe's queue goes with it; offsets and history stay. */
  boolean drop(Class<? extends Definition> kind, TableName name);
}
