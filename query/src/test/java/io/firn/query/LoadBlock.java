package io.firn.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.firn.core.FirnException;
import io.firn.core.MessageMetadata;
import io.firn.ingest.LoadResult;
import io.firn.ingest.Message;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A block of a case file that makes one partition of the records below its first line; {@code 3 x
 * RECORD} repeats one. That line is one of:
 *
 * <ul>
 *   <li>{@code load TABLE [FILE]}, as over HTTP
 *   <li>{@code file NAME: COPY ...}, from a stage
 *   <li>{@code kafka: COPY ...}, with records written {@code topic partition offset time key
 *       headers | value}. A time that the broker set starts with +, and - is none of the three.
 * </ul>
 *
 * <p>Each reject needs a line {@code rejected: part of the error}, and a COPY that is refused needs
 * {@code refused: part of the error}.
 *
 * <p>{@code rewrite TABLE N} gives up to N partitions their pinned columns, newest first.
 */
final class LoadBlock {
  private static final String REJECTED = "rejected: ";
  private static final String REFUSED = "refused: ";

  private LoadBlock() {}

  /** Loads a block if it is data, and says whether it was. */
  static boolean run(Warehouse warehouse, List<String> block) {
    String head = block.get(0);
    if (head.matches("rewrite \\w+ \\d+")) {
      List<String> words = Splitter.on(' ').splitToList(head);
      warehouse.rewrite(words.get(1), Integer.parseInt(words.get(2)));
      return true;
    }
    if (!head.matches("(load |file |kafka:).*")) {
      return false;
    }
    List<String> records =
        block.stream()
            .skip(1)
            .filter(line -> !line.startsWith(REJECTED) && !line.startsWith(REFUSED))
            .flatMap(LoadBlock::repeated)
            .toList();
    for (String refusal : after(REFUSED, block)) {
      assertThatThrownBy(() -> load(warehouse, head, records))
          .as(head)
          .isInstanceOf(FirnException.class)
          .hasMessageContaining(refusal);
      return true;
    }
    LoadResult result = load(warehouse, head, records);
    List<String> rejected = after(REJECTED, block);
    assertThat(result.errors())
        .as(head)
        .zipSatisfy(rejected, (reject, part) -> assertThat(reject.error()).contains(part));
    if (rejected.isEmpty()) {
      assertThat(result.status()).as("%s", result).isEqualTo(LoadResult.Status.LOADED);
    }
    return true;
  }

  private static LoadResult load(Warehouse warehouse, String head, List<String> records) {
    List<String> words = Splitter.on(' ').splitToList(head);
    String text = String.join("\n", records) + "\n";
    String copy = head.substring(head.indexOf(':') + 1);
    return switch (words.get(0)) {
      case "load" -> warehouse.upload(words.get(1), words.stream().skip(2).findFirst(), text);
      case "file" -> warehouse.copy(copy, words.get(1).replace(":", ""), text);
      default -> warehouse.consume(copy, records.stream().map(LoadBlock::message).toList());
    };
  }

  private static List<String> after(String prefix, List<String> block) {
    return block.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }

  private static Stream<String> repeated(String line) {
    return line.matches("\\d+ x .*")
        ? Collections.nCopies(
            Integer.parseInt(line.substring(0, line.indexOf(' '))),
            line.substring(line.indexOf('x') + 2))
            .stream()
        : Stream.of(line);
  }

  private static Message message(String line) {
    List<String> sides = Splitter.on(" | ").limit(2).splitToList(line);
    List<String> fields = Splitter.on(' ').splitToList(sides.get(0));
    String time = fields.get(3);
    return new Message(
        ByteBuffer.wrap(sides.get(1).getBytes(UTF_8)),
        new MessageMetadata(
            fields.get(0),
            Integer.parseInt(fields.get(1)),
            Long.parseLong(fields.get(2)),
            time.equals("-") ? -1 : Long.parseLong(time),
            time.startsWith("+"),
            fields.get(4).equals("-") ? null : fields.get(4),
            fields.get(5).equals("-") ? null : fields.get(5)),
        null);
  }
}
