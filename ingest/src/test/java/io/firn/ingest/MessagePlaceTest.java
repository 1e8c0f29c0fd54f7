package io.firn.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.MessageMetadata;
import io.firn.core.Reject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessagePlaceTest {
  @ParameterizedTest
  @ValueSource(strings = {"Bad", "", "Two\nlines", "'x' (topic other, partition 1, offset 2)"})
  void thePlaceIsReadBackWhateverTheErrorQuotes(String error) {
    MessageMetadata message =
        new MessageMetadata("a.b-c_9", 12, Long.MAX_VALUE, -1, false, null, null);
    String stored = MessagePlace.addedTo(new Reject(1, 1, error, "x"), message).error();
    assertThat(stored)
        .isEqualTo(error + " (topic a.b-c_9, partition 12, offset 9223372036854775807)");
    assertThat(MessagePlace.in(stored)).isEqualTo(message);
  }
}
