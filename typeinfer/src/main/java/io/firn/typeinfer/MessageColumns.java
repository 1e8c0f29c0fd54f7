package io.firn.typeinfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import io.firn.core.MessageColumn;
import io.firn.core.MessageMetadata;
import io.firn.typeinfer.column.BufferPool;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Kafka metadata of a batch's rows. A column is made when it gets its first value. */
final class MessageColumns implements AutoCloseable {
  /** The columns that every message has, at hand without a lookup. */
  private record Always(WordColumn partitions, WordColumn offsets) {}

  private final BufferPool pool;
  private final Map<MessageColumn, Column> columns = new EnumMap<>(MessageColumn.class);
  private @Nullable Always always;
  private final List<Batch.TopicRun> topics = new ArrayList<>();

  // The run that is not yet among them.
  private String topic = "";
  private int topicStart;
  private int topicEnd;

  MessageColumns(BufferPool pool) {
    this.pool = pool;
  }

  void add(int row, MessageMetadata message) {
    if (row != topicEnd || !message.topic().equals(topic)) {
      endTopicRun();
      topic = message.topic();
      topicStart = row;
    }
    topicEnd = row + 1;
    if (always == null) {
      always =
          new Always(
              (WordColumn) column(MessageColumn.PARTITION),
              (WordColumn) column(MessageColumn.OFFSET));
    }

    always.partitions().add(row, message.partition());
    always.offsets().add(row, message.offset());
    if (message.timeMillis() >= 0) {
      number(
          message.appendTime() ? MessageColumn.LOG_APPEND_TIME : MessageColumn.CREATE_TIME,
          row,
          message.timeMillis());
    }
    optionalText(MessageColumn.KEY, row, message.key());
    optionalText(MessageColumn.HEADERS, row, message.headers());
  }

  private void endTopicRun() {
    if (topicStart < topicEnd) {
      topics.add(new Batch.TopicRun(topicStart, topicEnd, topic));
    }
    topicStart = topicEnd;
  }

  List<Batch.TopicRun> topics() {
    endTopicRun();
    return topics;
  }

  /** The other columns that have values. */
  Map<MessageColumn, Column> filled() {
    return Maps.filterValues(columns, column -> column.count() > 0);
  }

  void truncate(int firstRow) {
    endTopicRun();
    while (!topics.isEmpty() && topics.get(topics.size() - 1).endRow() > firstRow) {
      Batch.TopicRun last = topics.remove(topics.size() - 1);
      if (last.firstRow() < firstRow) {
        topics.add(new Batch.TopicRun(last.firstRow(), firstRow, last.topic()));
      }
    }
    columns.values().forEach(column -> column.truncate(firstRow));
  }

  private void optionalText(MessageColumn name, int row, @Nullable String value) {
    if (value != null) {
      text(name, row, value.getBytes(UTF_8));
    }
  }

  private void text(MessageColumn name, int row, byte[] value) {
    ((BytesColumn) column(name)).add(row, value, 0, value.length);
  }

  private void number(MessageColumn name, int row, long value) {
    ((WordColumn) column(name)).add(row, value);
  }

  private Column column(MessageColumn name) {
    Column column = columns.get(name);
    if (column == null) {
      column = Column.of(name.type(), pool);
      columns.put(name, column);
    }
    return column;
  }

  @Override
  public void close() {
    columns.values().forEach(Column::close);
  }
}
