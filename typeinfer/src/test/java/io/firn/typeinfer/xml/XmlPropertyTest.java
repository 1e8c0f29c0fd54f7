package io.firn.typeinfer.xml;

import static io.firn.typeinfer.WrittenOptions.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.typeinfer.RecordChecker;
import io.firn.typeinfer.format.Opening;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class XmlPropertyTest {
  private static final long SEED = Long.getLong("firn.seed", 1);
  private static final int DOCUMENTS = Integer.getInteger("firn.documents", 300);
  private static final int MUTATIONS = Integer.getInteger("firn.mutations", 3000);
  private static final List<String> NAMES = List.of("r", "r", "d", "a", "b", "p:a", "é", "r-2");
  private static final List<String> VALUES =
      List.of(
          "",
          " ",
          "\r\n",
          "\t",
          "7",
          "-0.50",
          "007",
          "true",
          "word",
          "é中",
          "&#x1F600;",
          "&amp;",
          "&#13;",
          "&quot;\\",
          ">",
          "/>",
          "long ".repeat(900));
  private static final List<String> ASIDES =
      List.of("<!-- <r> </d> -->", "<?p </r> ?>", "\n  ", "");
  private static final List<String> SPLINTERS =
      List.of(
          "<",
          ">",
          "</",
          "/>",
          "\"",
          "'",
          "&",
          "<r>",
          "</r>",
          "</d>",
          "<!--",
          "<![CDATA[",
          "]]>",
          "<?xml ",
          "<?xml version='1.0'?>",
          "<!DOCTYPE d [",
          "%e;",
          "\0");

  /** Firn takes these as XML 1.1 does, and the JDK refuses them. Not tabs and line ends. */
  private static final Pattern CONTROL_REFERENCE =
      Pattern.compile("&#(?!9;|1[03];|x[9ADad];)0*(x0*1?\\p{XDigit}|[12]?\\d|3[01]);");

  private final Random random = new Random(SEED);

  @BeforeEach
  void printSeed() {
    System.out.println("firn.seed=" + SEED);
  }

  @Test
  void segmentsOfAnySizeAgreeWithADomReading() throws Exception {
    DomMapping dom = new DomMapping();
    for (int round = 0; round < DOCUMENTS; round++) {
      List<String> records = Stream.generate(() -> element(0)).limit(random.nextInt(12)).toList();
      Read read = read(document(records).getBytes(UTF_8), "STRIP_OUTER_ELEMENT=TRUE");
      assertThat(read.problems()).isEmpty();
      assertThat(read.sources()).isEqualTo(records);
      for (int index = 0; index < records.size(); index++) {
        assertThat(read.rows().get(index))
            .as(records.get(index))
            .isEqualTo(dom.json(records.get(index)));
      }
    }
  }

  @Test
  void damagedInputGivesWellFormedRowsOrCleanRejects() throws Exception {
    DomMapping dom = new DomMapping();
    for (int round = 0; round < MUTATIONS; round++) {
      byte[] input = document(Stream.generate(() -> element(2)).limit(4).toList()).getBytes(UTF_8);
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        input = mutate(input);
      }
      String options = pick(List.of("", "", "TYPE=XML", "RECORD_PATH=//r"));
      String shown = options + " " + new String(input, UTF_8);
      new XmlFormat()
          .messages(options(options), Read.LIMITS, Optional.empty())
          .scan(input, 0, input.length, new RecordChecker(), 1);
      Read read;
      try {
        read = read(input, options);
      } catch (CharacterCodingException undecodable) {
        // A zero beside the first bracket announces UTF-16, and the loader names what then fails.
        assertThat(Arrays.copyOf(input, 2)).as(shown).contains((byte) 0);
        continue;
      } catch (FirnException refusal) {
        assertThat(refusal.code()).as(shown).isEqualTo(ErrorCode.MALFORMED_INPUT);
        continue;
      }
      Read whole = Read.of(input, options, 1 << 20, Optional.empty());
      assertThat(read.rows()).as(shown).isEqualTo(whole.rows());
      assertThat(read.problems()).as(shown).isEqualTo(whole.problems());
      assertThat(read.problems())
          .as(shown)
          .allMatch(problem -> problem.matches("[1-9]\\d*:[1-9]\\d* \\S(?s).{8,}"));
      for (int index = 0; index < read.rows().size(); index++) {
        if (CONTROL_REFERENCE.matcher(read.sources().get(index)).find()) {
          continue;
        }
        // A change of name can take the attributes out of order.
        assertThat(read.rows().get(index).chars().sorted().toArray())
            .as(shown)
            .isEqualTo(dom.json(read.sources().get(index)).chars().sorted().toArray());
      }
    }
  }

  private Read read(byte[] input, String options) throws IOException {
    return Read.of(input, options, 2 << random.nextInt(12), Optional.empty());
  }

  private String document(List<String> records) {
    String opening =
        "<?xml version=\"1.0\"?>"
            + pick(List.of("", "<!DOCTYPE d [<!ENTITY e '<r/>'>]>"))
            + pick(ASIDES)
            + "<d v='>'>";
    // Segments follow their target size only after the head, so some documents must outgrow it.
    StringBuilder xml =
        new StringBuilder(opening)
            .append(
                random.nextInt(8) == 0 ? " ".repeat(Opening.HEAD_BYTES - random.nextInt(300)) : "");
    for (String record : records) {
      xml.append(record).append(random.nextInt(10) == 0 ? "</d>\n" + opening : pick(ASIDES));
    }
    return xml.append("</d>").toString();
  }

  private String element(int depth) {
    String name = pick(NAMES);
    StringBuilder xml = new StringBuilder("<" + name);
    for (String attribute : List.of("a", "b", "p:c")) {
      if (random.nextInt(5) == 0) {
        String quote = pick(List.of("'", "\""));
        xml.append(pick(List.of(" ", "\n")))
            .append(attribute)
            .append('=')
            .append(quote)
            .append(pick(VALUES))
            .append(quote);
      }
    }
    if (random.nextInt(6) == 0) {
      return xml.append(pick(List.of("/>", " />"))).toString();
    }
    xml.append('>');
    for (int parts = random.nextInt(depth < 4 ? 6 : 2); parts > 0; parts--) {
      xml.append(
          switch (random.nextInt(depth < 4 ? 8 : 4)) {
            case 0 -> pick(ASIDES);
            case 1 -> "<![CDATA[" + pick(List.of("</r>", "1", " ", "]", "<d>")) + "]]>";
            case 2, 3 -> pick(VALUES);
            default -> element(depth + 1);
          });
    }
    return xml.append("</").append(name).append(pick(List.of(">", ">", " >"))).toString();
  }

  private byte[] mutate(byte[] input) {
    int at =
        Math.max(0, input.length - random.nextInt(random.nextBoolean() ? 300 : input.length + 1));
    int removed = Math.min(input.length - at, random.nextInt(3) * random.nextInt(6));
    ByteArrayOutputStream changed = new ByteArrayOutputStream();
    changed.write(input, 0, at);
    switch (random.nextInt(4)) {
      case 0 -> changed.write(random.nextInt(256));
      case 1, 2 -> changed.writeBytes(pick(SPLINTERS).getBytes(UTF_8));
      default -> {}
    }
    changed.write(input, at + removed, random.nextInt(20) == 0 ? 0 : input.length - at - removed);
    return changed.toByteArray();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
