package io.firn.pipes.kafka;

import com.google.common.base.Splitter;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The URL of a Kafka stage.
 *
 * @param brokers host and port pairs, separated by commas
 * @param topics empty if a pattern is to choose them
 */
record KafkaUrl(String brokers, List<String> topics) {
  private static final String SCHEME = "kafka://";
  private static final int MAX_PORT = 65_535;
  private static final Pattern BROKER =
      Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");
  private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1,249}");

  /** The errors quote nothing, since a wrong URL may well hold a password. */
  static KafkaUrl parse(String url) {
    if (!url.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      throw invalid("it has another scheme");
    }
    if (url.contains("@")) {
      throw invalid("a user name and password belong under CREDENTIALS");
    }
    List<String> parts = Splitter.on('/').limit(2).splitToList(url.substring(SCHEME.length()));
    for (String broker : Splitter.on(',').split(parts.get(0))) {
      Matcher matcher = BROKER.matcher(broker);
      if (!matcher.matches() || Integer.parseInt(matcher.group(1)) > MAX_PORT) {
        throw invalid("each broker needs a host and a port");
      }
    }
    String path = parts.size() == 1 ? "" : parts.get(1).replaceFirst("/$", "");
    List<String> topics = path.isEmpty() ? List.of() : Splitter.on(',').splitToList(path);
    if (!topics.stream().allMatch(TOPIC.asMatchPredicate())) {
      throw invalid("a topic's name has 1 to 249 letters, digits, dots, dashes and underscores");
    }
    return new KafkaUrl(parts.get(0), topics.stream().distinct().sorted().toList());
  }

  private static FirnException invalid(String why) {
    return new FirnException(
        ErrorCode.INVALID_OPTION,
        "The URL is not of the form kafka://host:9092[,host2:9092]/topic[,topic2]: " + why);
  }
}
