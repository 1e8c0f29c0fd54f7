package io.firn.typeinfer.json;

import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;

/** Takes records from a {@link RecordScanner}: first token by token, then as accepted text. */
public interface RecordReader {
  /** Consumes the value that starts with {@code first}. Nothing is kept until {@link #accept}. */
  void read(SliceParser parser, JsonToken first) throws IOException;

  /**
   * The value just read is a record.
   *
   * @param number its position in the segment, from 1, counting rejects
   */
  void accept(byte[] text, int start, int end, long number) throws IOException;

  /** The value just read, in whole or in part, is not a record. */
  void discard();
}
