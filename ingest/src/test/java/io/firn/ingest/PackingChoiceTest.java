package io.firn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.writer.Packing;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackingChoiceTest {
  private final PackingChoice choice = new PackingChoice(2, () -> true);

  @Test
  void hurriesOnlyWhileInputWaitsAndTheStoreKeepsUp() {
    assertThat(choice.packing()).isEqualTo(Packing.QUICK);
    choice.inputRead();
    choice.rowGroupEncoded();
    assertThat(choice.packing()).isEqualTo(Packing.HASTY);
    choice.rowGroupEncoded();
    assertThat(choice.packing()).isEqualTo(Packing.QUICK);
    choice.rowGroupWritten();
    assertThat(choice.packing()).isEqualTo(Packing.HASTY);
    choice.inputTaken();
    assertThat(choice.packing()).isEqualTo(Packing.QUICK);
  }

  @Test
  void neverHurriesWithoutLeave() {
    PackingChoice frugal = new PackingChoice(2, () -> false);
    frugal.inputRead();
    assertThat(frugal.packing()).isEqualTo(Packing.QUICK);
  }

  @Test
  void compressesHarderForAStoreThatStaysBehind() {
    for (int waiting = 0; waiting < 3; waiting++) {
      choice.rowGroupEncoded();
    }
    List<Packing> chosen = Stream.generate(choice::packing).limit(3).toList();
    assertThat(chosen).containsExactly(Packing.QUICK, Packing.QUICK, Packing.USUAL);
    choice.rowGroupWritten();
    assertThat(choice.packing()).isEqualTo(Packing.QUICK);
  }
}
