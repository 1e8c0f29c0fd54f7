package io.firn.typeinfer.json;

import io.firn.config.Settings;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.LoadOptions;
import io.firn.typeinfer.json.Boundaries.Cut;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a stream of UTF-8 JSON into segments, which threads can then scan side by side. */
public final class Segmenter {
  /** Where a segment's memory comes from. */
  public interface Buffers {
    /** An array of at least this length, whose content does not matter. */
    byte[] take(int length);
  }

  private static final int READ_BYTES = 256 * 1024;

  private final InputStream input;
  private final LoadOptions options;
  private final boolean lineDelimited;
  private final Settings.Limits limits;
  private final Buffers buffers;
  private final SliceParser parser;

  private @Nullable Layout layout;
  private TextPosition position = TextPosition.START;
  private boolean inArray;
  private byte[] carried = new byte[0];

  /**
   * Reads from {@code input}, which the caller closes.
   *
   * @param lineDelimited whether the input's name or media type says that each line is a record
   */
  public Segmenter(
      InputStream input,
      LoadOptions options,
      boolean lineDelimited,
      Settings.Limits limits,
      Buffers buffers) {
    this.input = input;
    this.options = options;
    this.lineDelimited = lineDelimited;
    this.limits = limits;
    this.buffers = buffers;
    this.parser = new SliceParser(limits.nesting());
  }

  /** Overrules the options and detection. Only before the first segment. */
  public void useLayout(Layout known) {
    layout = known;
  }

  /** The text read so far, which is a little more than is in segments. */
  public long bytesRead() {
    return position.offset() + carried.length;
  }

  /** The next segment: about {@code targetBytes} long, or longer if one record is. */
  public Segment next(int targetBytes) throws IOException {
    int wanted = Math.max(targetBytes, carried.length + Math.max(targetBytes / 2, 1));
    byte[] text = buffers.take(wanted);
    int length = carried.length;
    System.arraycopy(carried, 0, text, 0, length);
    while (true) {
      length = fill(text, length, wanted);
      boolean last = length < wanted;
      if (layout == null && (last || length >= LayoutDetector.HEAD_BYTES)) {
        layout = LayoutDetector.detect(options, lineDelimited, parser, text, length);
      }
      if (layout != null) {
        Cut cut =
            last
                ? new Cut(length, false)
                : Boundaries.lastCut(text, length, layout, inArray, parser);
        if (last || cut.position() > 0) {
          return cutAt(cut, text, length, layout, last);
        }
      }
      // The slack is for what stands around a record of exactly the largest size.
      long longest = limits.recordBytes() + LayoutDetector.HEAD_BYTES;
      if (length >= longest) {
        throw recordTooLarge(position.line(), limits);
      }
      wanted = (int) (wanted * 2L >= limits.recordBytes() ? longest : wanted * 2L);
      if (wanted > text.length) {
        byte[] larger = buffers.take(wanted);
        System.arraycopy(text, 0, larger, 0, length);
        text = larger;
      }
    }
  }

  private Segment cutAt(Cut cut, byte[] text, int length, Layout layout, boolean last) {
    Segment segment =
        new Segment(ByteBuffer.wrap(text, 0, cut.position()), position, layout, inArray, last);
    if (!last) {
      carried = Arrays.copyOfRange(text, cut.position(), length);
      position = position.after(text, 0, cut.position());
      inArray = cut.inArray();
    }
    return segment;
  }

  /** Reads in pieces, since a channel copies each read through a native buffer of the same size. */
  private int fill(byte[] text, int from, int wanted) throws IOException {
    int length = from;
    while (length < wanted) {
      int read = input.read(text, length, Math.min(READ_BYTES, wanted - length));
      if (read < 0) {
        break;
      }
      length += read;
    }
    return length;
  }

  static FirnException recordTooLarge(long line, Settings.Limits limits) {
    return new FirnException(
        ErrorCode.LIMIT_EXCEEDED,
        "line %d: a record is longer than limits.record_bytes (%d bytes) or is never closed; for a document that holds many records set STRIP_OUTER_ARRAY or RECORD_PATH"
            .formatted(line, limits.recordBytes()));
  }
}
