package io.firn.pipes.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.net.URLDecoder;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.eventnotifications.s3.model.S3EventNotification;
import software.amazon.awssdk.eventnotifications.s3.model.S3EventNotificationRecord;

/** Reads notifications: as S3 and MinIO send them, wrapped by SNS, or in EventBridge's shape. */
final class S3Events {
  /** An object that may be new. The key is as a listing would give it. */
  record Created(String bucket, String key) {}

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int MAX_KEY_BYTES = 1024;

  private S3Events() {}

  /** Empty for a test event or one of another kind; BAD_REQUEST for what is no S3 event at all. */
  static List<Created> parse(String message) {
    try {
      JsonNode event = JSON.readTree(message);
      if (event.path("Message").isTextual()) {
        event = JSON.readTree(event.path("Message").asText());
      }
      return created(event).filter(S3Events::isPossible).distinct().toList();
    } catch (JsonProcessingException | IllegalArgumentException | NullPointerException e) {
      // The library's model has null for whatever a record lacks.
      throw notAnEvent();
    }
  }

  private static Stream<Created> created(JsonNode event) {
    if (event.path("Records").isArray()) {
      // Only two fields matter, and the library refuses a whole message over another, such as a
      // time without a zone.
      for (JsonNode record : event.path("Records")) {
        if (record instanceof ObjectNode fields) {
          fields.retain("eventName", "s3");
        }
      }
      return S3EventNotification.fromJson(event.toString()).getRecords().stream()
          .filter(record -> isCreation(record.getEventName()))
          .map(S3EventNotificationRecord::getS3)
          .map(
              s3 ->
                  new Created(
                      requireNonNull(s3.getBucket().getName()), s3.getObject().getUrlDecodedKey()));
    }
    if (event.has("detail-type")) {
      return event.path("detail-type").asText().equals("Object Created")
          ? bridged(event.path("detail"))
          : Stream.empty();
    }
    if (event.path("Event").asText().equals("s3:TestEvent")) {
      return Stream.empty();
    }
    throw notAnEvent();
  }

  private static boolean isCreation(String eventName) {
    return eventName.startsWith("ObjectCreated") || eventName.startsWith("s3:ObjectCreated");
  }

  /** Senders of this shape differ in whether they encode the key. A wrong guess costs one look. */
  private static Stream<Created> bridged(JsonNode detail) {
    String bucket = detail.requiredAt("/bucket/name").asText();
    Created asSent = new Created(bucket, detail.requiredAt("/object/key").asText());
    try {
      return Stream.of(asSent, new Created(bucket, URLDecoder.decode(asSent.key(), UTF_8)));
    } catch (IllegalArgumentException notEncoded) {
      return Stream.of(asSent);
    }
  }

  /** Any other key would be refused for ever, by the store or by the catalog. */
  private static boolean isPossible(Created object) {
    return object.key().getBytes(UTF_8).length <= MAX_KEY_BYTES && object.key().indexOf('\0') < 0;
  }

  private static FirnException notAnEvent() {
    return new FirnException(ErrorCode.BAD_REQUEST, "The message is not an S3 event notification");
  }
}
