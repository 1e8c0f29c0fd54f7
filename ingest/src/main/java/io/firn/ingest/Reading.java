package io.firn.ingest;

import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.LoadOptions;
import io.firn.typeinfer.Decoding;
import io.firn.typeinfer.json.Layout;
import io.firn.typeinfer.json.Segment;
import io.firn.typeinfer.json.Segmenter;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;

/** One pass over an input, segment by segment. An IOException means that its content is bad. */
final class Reading implements AutoCloseable {
  /** Opens passes over one input. */
  interface Opener {
    Reading open() throws IOException;
  }

  /** A segment size that stays in a core's cache, for passes on one thread. */
  static final int SMALL_SEGMENT = 1 << 20;

  /** How much larger than stored compressed JSON is taken to be, until some has been read. */
  static final int USUAL_COMPRESSION = 8;

  private final Input input;
  private final BoundedInputStream stored;
  private final InputStream text;
  private final Segmenter segmenter;
  private long decodedBytes;

  Reading(Input input, LoadOptions options, Settings.Limits limits, Segmenter.Buffers buffers)
      throws IOException {
    this.input = input;
    InputStream opened = input.open();

    stored = BoundedInputStream.builder().setInputStream(opened).get();
    try {
      text = limited(Decoding.toUtf8(stored, options), input.decodedLimit());
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(opened);
      throw e;
    }
    segmenter = new Segmenter(text, options, input.hint().lineDelimited(), limits, buffers);
  }

  static InputStream limited(InputStream stream, long limit) throws IOException {
    return limit == Long.MAX_VALUE
        ? stream
        : BoundedInputStream.builder()
            .setInputStream(stream)
            .setMaxCount(limit + 1)
            .setOnMaxCount(
                (most, count) -> {
                  throw new FirnException(
                      ErrorCode.LIMIT_EXCEEDED,
                      "The body is larger than limits.body_bytes ("
                          + limit
                          + " bytes) after decompression; split it, or use the inbox");
                })
            .get();
  }

  /** Overrules the options and detection, if a layout is given. */
  Reading using(Optional<Layout> layout) {
    layout.ifPresent(segmenter::useLayout);
    return this;
  }

  Segment next(int targetBytes) throws IOException {
    Segment segment = segmenter.next(targetBytes);
    decodedBytes += segment.length();
    return segment;
  }

  /** The next segment, for a pass on one thread. */
  Segment nextSmall() throws IOException {
    long expected = decodedBytes == 0 ? remainingBytes().orElse(SMALL_SEGMENT) : SMALL_SEGMENT;
    return next((int) Math.min(SMALL_SEGMENT, expected + 1));
  }

  /** An estimate of the text that is still to come. */
  OptionalLong remainingBytes() {
    if (input.length().isEmpty()) {
      return OptionalLong.empty();
    }
    long length = input.length().getAsLong();
    double growth =
        decodedBytes == 0
            ? (input.hint().compressed() ? USUAL_COMPRESSION : 1)
            : (double) segmenter.bytesRead() / stored.getCount();
    return OptionalLong.of(Math.max(0, (long) Math.ceil(length * growth) - decodedBytes));
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(text);
  }
}
