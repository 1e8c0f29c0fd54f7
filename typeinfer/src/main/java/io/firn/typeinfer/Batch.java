package io.firn.typeinfer;

import com.google.common.collect.Lists;
import io.firn.core.FieldKey;
import io.firn.core.MessageColumn;
import io.firn.core.RowOrigin;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Finished rows, ready to be encoded. The memory belongs to the {@link BatchBuilder}.
 *
 * @param source the original text of the rows whose raw text was normalised
 * @param origins in row order
 * @param messages the rest of Kafka's metadata
 */
public record Batch(
    BytesColumn raw,
    BytesColumn source,
    WordColumn rowNumbers,
    List<OriginRun> origins,
    List<TopicRun> topics,
    Map<MessageColumn, Column> messages,
    List<TypedColumn> typed) {

  public record TypedColumn(int fieldId, FieldKey key, Column values) {}

  /** The rows from {@code firstRow} up to the next run have this origin. */
  public record OriginRun(int firstRow, RowOrigin origin) {}

  /** The rows from {@code firstRow} up to {@code endRow} came from this Kafka topic. */
  public record TopicRun(int firstRow, int endRow, String topic) {}

  public int rows() {
    return raw.count();
  }

  public long rawBytes() {
    return raw.offset(raw.count());
  }

  public RowOrigin originOf(int row) {
    int found = Collections.binarySearch(Lists.transform(origins, OriginRun::firstRow), row);
    return origins.get(found >= 0 ? found : -found - 2).origin();
  }
}
