package io.firn.typeinfer.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.config.Settings;
import io.firn.core.Compression;
import io.firn.core.LoadOptions;
import io.firn.typeinfer.format.Conversion;
import io.firn.typeinfer.format.FormatHint;
import io.firn.typeinfer.format.Opening;
import io.firn.typeinfer.format.Segment;
import io.firn.typeinfer.format.Segmenter;
import io.firn.typeinfer.format.TextPosition;
import java.nio.ByteBuffer;
import java.util.Optional;

/** JSON that is one segment as it lies in memory, as the body of a small request is. */
public final class ShortJson implements Segmenter {
  private final Segment segment;

  private ShortJson(Segment segment) {
    this.segment = segment;
  }

  /**
   * Empty unless decompressing and decoding would find nothing to do, as the first two bytes show.
   * To set them up takes longer than to read a record.
   */
  public static Optional<Segmenter> of(
      byte[] text, LoadOptions options, FormatHint hint, Settings.Limits limits) {
    boolean plain =
        text.length >= 2
            && text.length < Opening.HEAD_BYTES
            && text[0] == '{'
            && text[1] == '"'
            && !hint.compressed()
            && options.schemas().compression() == Compression.AUTO
            && options.encoding().orElse(UTF_8).equals(UTF_8)
            && !options.replaceInvalidCharacters();
    if (!plain) {
      return Optional.empty();
    }
    JsonLayout layout =
        LayoutDetector.detect(
            options, hint.lineDelimited(), new SliceParser(limits.nesting()), text);
    return Optional.of(
        new ShortJson(
            new Segment(
                ByteBuffer.wrap(text),
                TextPosition.START,
                true,
                layout.describe(),
                (whole, findings) ->
                    new RecordScanner(whole, findings, layout, Trail.TOP, Conversion.NONE)
                        .scanAll())));
  }

  @Override
  public Segment next(int targetBytes) {
    return segment;
  }

  @Override
  public long bytesRead() {
    return segment.length();
  }
}
