package io.firn.typeinfer;

import com.fasterxml.jackson.core.JsonToken;
import io.firn.typeinfer.json.RecordReader;
import io.firn.typeinfer.json.SliceParser;
import java.io.IOException;

/** Reads records exactly as a {@link BatchBuilder} does, and keeps nothing. */
public final class RecordChecker implements RecordReader {
  private final JsonWalker walker = new JsonWalker(PathTree.untyped());
  private boolean normal;

  /** Whether the last record would be stored as it is. */
  public boolean wasNormal() {
    return normal;
  }

  @Override
  public void read(SliceParser parser, JsonToken first) throws IOException {
    normal = walker.walk(parser, first, 0, null);
  }

  @Override
  public void accept(byte[] text, int start, int end, long number) {}

  @Override
  public void discard() {}
}
