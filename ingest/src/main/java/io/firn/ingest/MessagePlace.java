package io.firn.ingest;

import io.firn.core.MessageMetadata;
import io.firn.core.Reject;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where in Kafka a reject came from. A stored reject has no field for that, so it ends the error,
 * and this wording is a stored format.
 */
final class MessagePlace {
  private static final Pattern AT_END =
      Pattern.compile("\\(topic ([\\w.-]+), partition (\\d+), offset (\\d+)\\)\\z");

  private MessagePlace() {}

  static Reject addedTo(Reject reject, MessageMetadata message) {
    // Not formatted, which would write the digits of the default locale.
    String place =
        " (topic "
            + message.topic()
            + ", partition "
            + message.partition()
            + ", offset "
            + message.offset()
            + ")";
    return new Reject(reject.line(), reject.column(), reject.error() + place, reject.record());
  }

  static @Nullable MessageMetadata in(String error) {
    Matcher place = AT_END.matcher(error);
    return place.find()
        ? new MessageMetadata(
            place.group(1),
            Integer.parseInt(place.group(2)),
            Long.parseLong(place.group(3)),
            -1,
            false,
            null,
            null)
        : null;
  }
}
