package io.firn.typeinfer.connect;

import io.firn.config.Settings;
import io.firn.core.LoadOptions;
import io.firn.core.SchemaOptions;
import io.firn.typeinfer.format.MessageScanner;
import io.firn.typeinfer.format.Opening;
import io.firn.typeinfer.format.RecordFormat;
import io.firn.typeinfer.format.Segment;
import io.firn.typeinfer.format.Segmenter;
import java.io.IOException;
import java.util.Optional;

/** JSON in which a record may be Kafka Connect's envelope of a schema and a payload. */
public record ConnectJson(RecordFormat json) implements RecordFormat {
  @Override
  public Segmenter open(Opening input) throws IOException {
    return around(json.open(input), input.options(), input.limits());
  }

  public static Segmenter around(Segmenter json, LoadOptions options, Settings.Limits limits) {
    return unwraps(options) ? new Unwrapping(json, options, limits) : json;
  }

  @Override
  public MessageScanner messages(
      LoadOptions options, Settings.Limits limits, Optional<String> layout) {
    MessageScanner scanner = json.messages(options, limits, layout);
    if (!unwraps(options)) {
      return scanner;
    }
    UnwrappingReader unwrapping = new UnwrappingReader(options, limits);
    return (text, from, end, reader, number) ->
        scanner.scan(text, from, end, unwrapping.before(reader), number);
  }

  private static boolean unwraps(LoadOptions options) {
    return options.schemas().connectEnvelope() != SchemaOptions.Unwrap.FALSE;
  }

  private record Unwrapping(Segmenter plain, LoadOptions options, Settings.Limits limits)
      implements Segmenter {
    @Override
    public Segment next(int targetBytes) throws IOException {
      Segment cut = plain.next(targetBytes);
      return new Segment(
          cut.text(),
          cut.start(),
          cut.last(),
          cut.layout(),
          (segment, findings) -> {
            findings.readThrough(new UnwrappingReader(options, limits)::before);
            cut.scanner().scan(segment, findings);
          });
    }

    @Override
    public long bytesRead() {
      return plain.bytesRead();
    }

    @Override
    public void close() throws IOException {
      plain.close();
    }
  }
}
