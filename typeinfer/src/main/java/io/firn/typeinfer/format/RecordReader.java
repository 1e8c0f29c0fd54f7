package io.firn.typeinfer.format;

import com.fasterxml.jackson.core.JsonToken;
import io.firn.typeinfer.csv.FlatRecord;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Takes records from a scan: first token by token, then as accepted text. */
public interface RecordReader {
  /** Says about how much JSON, and original text beside it, the next records will bring. */
  default void expect(long jsonBytes, long originalBytes) {}

  /** Says what the records from the next one on were made from. */
  void convertedBy(Conversion conversion);

  /** Consumes the value that starts with {@code first}. Nothing is kept until {@link #accept}. */
  void read(SliceParser parser, JsonToken first) throws IOException;

  /** A faster {@link #read}. False means that it took nothing, and wants the JSON instead. */
  default boolean readFlat(FlatRecord record) {
    return false;
  }

  /**
   * The value just read is a record.
   *
   * @param original the text that the JSON was made from, which stays as it is until the scan ends;
   *     null if that is the JSON itself, which then does
   * @param number its position in the segment, from 1, counting rejects
   */
  void accept(byte[] json, int start, int end, @Nullable ByteBuffer original, long number)
      throws IOException;

  /** The value just read, in whole or in part, is not a record. */
  void discard();
}
