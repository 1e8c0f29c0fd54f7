package io.firn.reader.pick;

import java.nio.ByteBuffer;
import java.util.List;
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

    /** Divides what that function gave. */
    List<ByteBuffer> parts(byte[] mapped);
  }

  /**
   * A column of text, whose mapped values go by another field id.
   *
   * @param inParts whether the copy has this column alone, and a row for each part of its values
   */
  public record Mapped(int fieldId, int newFieldId, Mapping mapping, boolean inParts) {}

  /** The mapping of this column, if it has one. */
  Optional<Mapping> mappingOf(int fieldId) {
    return mapped.filter(column -> column.fieldId() == fieldId).map(Mapped::mapping);
  }
}
