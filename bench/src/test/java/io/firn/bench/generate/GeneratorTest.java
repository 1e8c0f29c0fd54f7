package io.firn.bench.generate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class GeneratorTest {
  private static final ObjectMapper STRICT =
      new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  @ParameterizedTest
  @EnumSource
  void theSeedAloneDecidesTheBytes(Generator generator) throws IOException {
    String text = generate(generator, 7, 1_500_000);

    assertThat(generate(generator, 7, 2_000_000).startsWith(text)).isTrue();
    assertThat(generate(generator, 8, 1000)).isNotEqualTo(generate(generator, 7, 1000));
  }

  @ParameterizedTest
  @CsvSource({"EVENTS, created_at", "POSTS, created_at", "LOGS, timestamp"})
  void writesWholeRecordsInTimeOrder(Generator generator, String timeKey) throws IOException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    long count = generator.write(1, 2_000_000, output);
    List<JsonNode> records = parse(output.toString(UTF_8));

    assertThat(output.size()).isBetween(2_000_000, 2_010_000);
    assertThat(records.size()).isEqualTo(count);
    assertThat(records.stream().map(record -> Instant.parse(record.get(timeKey).asText())))
        .isSorted();
  }

  @Test
  void eventsHaveOverSixHundredPathsAndSomeHoldSeveralTypes() throws IOException {
    Map<String, Set<JsonNodeType>> paths = new HashMap<>();
    parse(generate(Generator.EVENTS, 1, 4_000_000))
        .forEach(record -> collectLeaves("", record, paths));

    assertThat(paths.size()).isGreaterThan(600);
    assertThat(paths.get("/payload/reference"))
        .containsOnly(JsonNodeType.NUMBER, JsonNodeType.STRING);
  }

  @Test
  void postsHaveEmojiBothPlainAndEscaped() throws IOException {
    assertThat(generate(Generator.POSTS, 1, 200_000))
        .contains("😂", "\\ud83d\\ude2d", "\\n", "\\\"");
  }

  @Test
  void logsChangeShapeInRuns() throws IOException {
    List<JsonNode> records = parse(generate(Generator.LOGS, 1, 12_000_000));
    long changes =
        IntStream.range(1, records.size())
            .filter(i -> !records.get(i).get("service").equals(records.get(i - 1).get("service")))
            .count();

    assertThat(changes).isBetween(3L, records.size() / 256L);
  }

  private static void collectLeaves(
      String path, JsonNode node, Map<String, Set<JsonNodeType>> paths) {
    if (node.isObject()) {
      node.forEachEntry((key, child) -> collectLeaves(path + "/" + key, child, paths));
    } else if (!node.isNull()) {
      paths.computeIfAbsent(path, unused -> new HashSet<>()).add(node.getNodeType());
    }
  }

  private static String generate(Generator generator, long seed, long bytes) throws IOException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    generator.write(seed, bytes, output);
    return output.toString(UTF_8);
  }

  private static List<JsonNode> parse(String text) throws IOException {
    List<JsonNode> records = new ArrayList<>();
    for (String line : text.lines().toList()) {
      records.add(STRICT.readTree(line));
    }
    return records;
  }
}
