package io.firn.ingest;

import com.google.common.base.Throwables;
import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Format;
import io.firn.core.LoadOptions;
import io.firn.typeinfer.Decoding;
import io.firn.typeinfer.FormatDetector;
import io.firn.typeinfer.Formats;
import io.firn.typeinfer.format.Layout;
import io.firn.typeinfer.format.Opening;
import io.firn.typeinfer.format.Segment;
import io.firn.typeinfer.format.Segmenter;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** One pass over an input, segment by segment. An IOException means that its content is bad. */
final class Reading implements AutoCloseable {
  /** Opens passes over one input. */
  interface Opener {
    /** A layout overrules the options and detection. */
    Reading open(Optional<Layout.Stored> layout) throws IOException;
  }

  /** A segment size that stays in a core's cache, for passes on one thread. */
  static final int SMALL_SEGMENT = 1 << 20;

  /** How much larger than stored compressed JSON is taken to be, until some has been read. */
  static final int USUAL_COMPRESSION = 8;

  private final Content input;
  private final LongSupplier storedBytesRead;
  private final Closeable bytes;
  private final Segmenter segmenter;
  private long decodedBytes;

  Reading(
      Content input,
      LoadOptions options,
      Optional<Layout.Stored> layout,
      Settings settings,
      Segmenter.Buffers buffers)
      throws IOException {
    this.input = input;
    Optional<Segmenter> atHand =
        input
            .inMemory()
            .filter(whole -> layout.isEmpty())
            .flatMap(whole -> Formats.openShort(whole, options, input.hint(), settings.limits()));
    if (atHand.isPresent()) {
      segmenter = atHand.get();
      storedBytesRead = segmenter::bytesRead;
      bytes = () -> {};
      return;
    }
    InputStream opened = input.open();
    BoundedInputStream stored = BoundedInputStream.builder().setInputStream(opened).get();
    storedBytesRead = stored::getCount;
    try {
      opened =
          Decoding.decompress(stored, options.schemas().compression(), input.hint().compressed());
      InputStream decoded = limited(opened, input.decodedLimit());
      bytes = decoded;
      byte[] head = decoded.readNBytes(Opening.HEAD_BYTES);
      Format format =
          layout.isPresent()
              ? layout.get().format()
              : FormatDetector.detect(head, options, input.hint());
      segmenter =
          Formats.reader(format)
              .open(
                  new Opening(
                      new SequenceInputStream(
                          new ByteArrayInputStream(head), CloseShieldInputStream.wrap(decoded)),
                      ByteBuffer.wrap(head),
                      options,
                      input.hint(),
                      layout.map(Layout.Stored::detail),
                      settings.limits(),
                      buffers,
                      settings.scratch()));
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(opened);
      throw e;
    }
  }

  static FirnException unreadable(IOException failure) {
    String cause;
    if (failure instanceof CharacterCodingException) {
      cause = "it has bytes that are not text in its encoding";
    } else if (failure instanceof EOFException) {
      cause = "the compressed data is cut off";
    } else {
      cause = Objects.toString(Throwables.getRootCause(failure).getMessage(), "it is damaged");
    }
    return new FirnException(
        ErrorCode.MALFORMED_INPUT, "The input cannot be read: " + cause, failure);
  }

  /** Whether the same bytes and options would fail in the same way again. */
  static boolean isFaultOfContent(FirnException failure) {
    return failure.code() == ErrorCode.LIMIT_EXCEEDED
        || failure.code() == ErrorCode.UNSUPPORTED_FORMAT
        || failure.code() == ErrorCode.MALFORMED_INPUT;
  }

  static InputStream limited(InputStream stream, long limit) throws IOException {
    return limit == Long.MAX_VALUE
        ? stream
        : BoundedInputStream.builder()
            .setInputStream(stream)
            .setMaxCount(limit + 1)
            .setOnMaxCount(
                (most, count) -> {
                  throw bodyTooLarge(limit);
                })
            .get();
  }

  private static FirnException bodyTooLarge(long limit) {
    return new FirnException(
        ErrorCode.LIMIT_EXCEEDED,
        "The body is larger than limits.body_bytes ("
            + limit
            + " bytes) after decompression; split it, or use the inbox");
  }

  Segment next(int targetBytes) throws IOException {
    Segment segment = segmenter.next(targetBytes);
    decodedBytes += segment.length();
    // Avro and Parquet are compressed inside.
    if (decodedBytes > input.decodedLimit()) {
      throw bodyTooLarge(input.decodedLimit());
    }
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
            : (double) segmenter.bytesRead() / storedBytesRead.getAsLong();
    return OptionalLong.of(Math.max(0, (long) Math.ceil(length * growth) - decodedBytes));
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(segmenter, bytes);
  }
}
