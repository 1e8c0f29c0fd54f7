package io.firn.bench.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.firn.bench.generate.Generator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which paths of a data set play which part in the queries.
 *
 * @param id is different in each record that has it
 * @param time an ISO-8601 timestamp in UTC
 * @param category has a few values
 * @param user has many values, which recur
 * @param number an integer
 * @param array if there is one
 * @param element the path inside the array's elements, or no keys for the elements themselves
 */
public record Workload(
    Field id,
    Field time,
    Field category,
    Field user,
    Field number,
    @Nullable Field array,
    @Nullable Field element) {
  enum Type {
    TEXT,
    INTEGER,
    TIME,
    ARRAY
  }

  /** Written as {@code author.id:text}. */
  record Field(List<String> keys, Type type) {
    static Field of(String text) {
      int colon = text.lastIndexOf(':');
      return new Field(
          Splitter.on('.').omitEmptyStrings().splitToList(text.substring(0, Math.max(0, colon))),
          Type.valueOf(text.substring(colon + 1).toUpperCase(Locale.ROOT)));
    }

    /** Each key in the format, one after the other. */
    String path(String format) {
      return keys.stream().map(format::formatted).collect(Collectors.joining());
    }

    JsonNode in(JsonNode record) {
      return record.at(path("/%s"));
    }
  }

  public static Workload of(Generator generator) {
    return switch (generator) {
      case EVENTS ->
          of(
              "id:integer created_at:time type:text actor.login:text context.device.os.version:integer payload.order.lines:array sku:text");
      case POSTS ->
          of(
              "id:integer created_at:time kind:text author.id:text author.followers:integer post.tags:array :text");
      case LOGS ->
          of(
              "job.id:text timestamp:time service:text http.request.path:text http.response.bytes:integer factors:array :text");
      case TRIPS -> of("id:text started_at:time zone:text rider:integer meters:integer");
      case ORDERS ->
          of(
              "id:text placed_at:time status:text customer.id:integer total.cents:integer items:array sku:text");
      case READINGS -> of("id:integer at:time model:text device:text signal:integer");
      case ARTICLES -> of("id:integer published_at:time section:text author:text views:integer");
    };
  }

  /** From five fields or seven, in order and separated by spaces. */
  public static Workload of(String text) {
    List<Field> fields =
        Splitter.on(' ').omitEmptyStrings().splitToStream(text).map(Field::of).toList();
    boolean hasArray = fields.size() == 7;
    if (fields.size() != 5 && !hasArray) {
      throw new IllegalArgumentException("five or seven paths are needed, not " + fields.size());
    }
    return new Workload(
        fields.get(0),
        fields.get(1),
        fields.get(2),
        fields.get(3),
        fields.get(4),
        hasArray ? fields.get(5) : null,
        hasArray ? fields.get(6) : null);
  }

  boolean isNested() {
    return array != null
        || Stream.of(id, time, category, user, number).anyMatch(field -> field.keys().size() > 1);
  }
}
