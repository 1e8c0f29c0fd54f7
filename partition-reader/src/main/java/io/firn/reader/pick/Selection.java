package io.firn.reader.pick;

import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What a {@link NarrowCopy} holds.
 *
 * @param mapped one of the columns, if the copy has something else in its place
 */
public record Selection(Set<Integer> fieldIds, Optional<Mapped> mapped) {
  /** Works out text from text. Two that are equal must give the same. */
  public interface Mapping {
    /** For one thread. */
    UnaryOperator<byte[]> newFunction();
  }

  /** A column of text, whose mapped values go by another field id. */
  public record Mapped(int fieldId, int newFieldId, Mapping mapping) {}

  /** The mapping of this column, if it has one. */
  Optional<Mapping> mappingOf(int fieldId) {
    return mapped.filter(column -> column.fieldId() == fieldId).map(Mapped::mapping);
  }
}
