package io.firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Keeps docs/http.md true. */
class HttpManualTest extends SharedServerTest {
  private static final Path MANUAL = Path.of("../docs/http.md");
  private static final Pattern EXAMPLE = Pattern.compile("(?m)^\\$ curl (.*)\n((?:[^$`].*\n)+)");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

  @Test
  void theExamplesGiveTheAnswersShown() throws IOException {
    String manual = Files.readString(MANUAL);
    Matcher example = EXAMPLE.matcher(manual);
    int count = 0;
    for (; example.find(); count++) {
      assertThat(withoutStatistics(curl(example.group(1))))
          .as(example.group(1))
          .isEqualTo(withoutStatistics(example.group(2)));
    }
    assertThat(count)
        .isPositive()
        .isEqualTo(manual.lines().filter(line -> line.startsWith("$ ")).count());
  }

  @Test
  void everyCodeThatARequestCanGetIsListed() throws IOException {
    String manual = Files.readString(MANUAL);
    assertThat(EnumSet.complementOf(EnumSet.of(ErrorCode.INVALID_SETTING)))
        .allSatisfy(
            code ->
                assertThat(manual)
                    .containsPattern("\\| .*" + code.httpStatus() + ".*`" + code + "`"));
  }

  private static String withoutStatistics(String reply) {
    return reply.replaceAll("(\"(partitions\\w+|bytesScanned|elapsedMs)\":)\\d+", "$1");
  }

  /** Sends what curl would send for the few options that the manual uses. */
  private static String curl(String command) {
    Iterator<String> words =
        WORD.matcher(command)
            .results()
            .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
            .iterator();
    String method = null;
    String target = "";
    String body = "";
    List<String> headers =
        new ArrayList<>(List.of("Content-Type", "application/x-www-form-urlencoded"));
    while (words.hasNext()) {
      String word = words.next();
      switch (word) {
        case "-X" -> method = words.next();
        case "-H" -> headers.addAll(List.of(words.next().split(": ", 2)));
        case "-d", "--data-binary" -> body = words.next();
        default -> target = word.substring("localhost:8484".length());
      }
    }
    method = Objects.requireNonNullElse(method, body.isEmpty() ? "GET" : "POST");
    return api.send(method, target, body, headers.toArray(String[]::new)).body();
  }
}
