package io.firn.query.plan;

import io.firn.core.Field;
import io.firn.core.FieldKey;
import io.firn.core.KeyPath;
import io.firn.core.MessageColumn;
import io.firn.core.MessageMetadata;
import io.firn.core.TableSchema;
import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.query.value.JsonText;
import io.firn.query.value.Literals;
import io.firn.query.value.SqlType;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * RECORD_METADATA, an object whose keys are stored as the {@link MessageColumn}s. Given a schema of
 * its own, its paths are bound and pruned like those of a record.
 */
public final class RecordMetadata {
  public static final String NAME = "RECORD_METADATA";

  static final TableSchema SCHEMA =
      new TableSchema(Stream.of(MessageColumn.values()).map(RecordMetadata::field).toList());

  private RecordMetadata() {}

  private static String key(MessageColumn column) {
    return switch (column) {
      case TOPIC -> "topic";
      case PARTITION -> "partition";
      case OFFSET -> "offset";
      case CREATE_TIME -> "CreateTime";
      case LOG_APPEND_TIME -> "LogAppendTime";
      case KEY -> "key";
      case HEADERS -> "headers";
    };
  }

  private static boolean holdsJson(MessageColumn column) {
    return column == MessageColumn.KEY || column == MessageColumn.HEADERS;
  }

  private static Field field(MessageColumn column) {
    KeyPath path = KeyPath.of(key(column));
    return holdsJson(column)
        ? new Field(column.fieldId(), new FieldKey(path, ValueType.OBJECT), 0, Set.of(Trait.OPEN))
        : new Field(column.fieldId(), new FieldKey(path, column.type()), 0, Set.of(Trait.HAS_TEXT));
  }

  /** Whether a path is read from the JSON of the whole object, and not from a bare column. */
  static boolean needsJson(KeyPath path) {
    return path.isRoot()
        || SCHEMA.field(KeyPath.of(path.keys().get(0)), ValueType.OBJECT).isPresent();
  }

  /**
   * The SQL for the whole object. It is NULL where the topic is.
   *
   * @param column names a column; empty if no partition has it
   */
  static String sql(Function<MessageColumn, Optional<String>> column) {
    Optional<String> topic = column.apply(MessageColumn.TOPIC);
    if (topic.isEmpty()) {
      return Literals.of(SqlType.VARIANT, null);
    }
    StringJoiner sql = new StringJoiner(" || ", "(", " || '}')");
    sql.add("'{\"%s\":' || to_json(%s)".formatted(key(MessageColumn.TOPIC), topic.get()));
    for (MessageColumn other : EnumSet.complementOf(EnumSet.of(MessageColumn.TOPIC))) {
      column
          .apply(other)
          .ifPresent(name -> sql.add("coalesce(',\"%s\":' || %s, '')".formatted(key(other), name)));
    }
    return sql.toString();
  }

  /** The object for a message that is not yet stored. */
  public static String json(MessageMetadata message) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (MessageColumn column : MessageColumn.values()) {
      String value = value(message, column);
      if (value != null) {
        object.add('"' + key(column) + "\":" + value);
      }
    }
    return object.toString();
  }

  private static @Nullable String value(MessageMetadata message, MessageColumn column) {
    return switch (column) {
      case TOPIC -> JsonText.quote(message.topic());
      case PARTITION -> Integer.toString(message.partition());
      case OFFSET -> Long.toString(message.offset());
      case CREATE_TIME, LOG_APPEND_TIME ->
          message.timeMillis() >= 0
                  && message.appendTime() == (column == MessageColumn.LOG_APPEND_TIME)
              ? Long.toString(message.timeMillis())
              : null;
      case KEY -> message.key();
      case HEADERS -> message.headers();
    };
  }
}
