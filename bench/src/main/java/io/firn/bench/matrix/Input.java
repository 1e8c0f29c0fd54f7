package io.firn.bench.matrix;

import com.google.common.io.MoreFiles;
import io.firn.bench.data.DataSet;
import io.firn.bench.engine.Sources;
import io.firn.bench.generate.AsAvro;
import io.firn.bench.stream.Drain;
import io.firn.bench.stream.GzipFile;
import io.firn.bench.stream.Lines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Records in one encoding. They are packed, uploaded or produced when a load first needs that. */
public final class Input {
  /** {@code allowance} gives the CPU seconds of a run that are not held against Firn. */
  public record Way(Drain.Route route, ToDoubleFunction<Drain.Timing> allowance) {
    Way(Drain.Route route) {
      this(route, timing -> 0);
    }
  }

  private final DataSet data;
  private final Encoding encoding;
  private final Path scratch;
  private final Path folder;
  private final long records;
  private final Sources sources;
  private final Registry registry;
  private @Nullable GzipFile gzip;
  private @Nullable String bucket;
  private @Nullable String topic;

  public Input(DataSet data, Encoding encoding, Path scratch, Sources sources, Registry registry)
      throws IOException {
    this.data = data;
    this.encoding = encoding;
    this.scratch = scratch;
    this.folder = Files.createDirectory(scratch.resolve("files"));
    this.records = encoding.write(data.file(), data.records(), folder);
    this.sources = sources;
    this.registry = registry;
  }

  /** As NDJSON. */
  public long bytes() {
    return data.bytes();
  }

  public long records() {
    return records;
  }

  public Way way(Via via, Drain drain) throws IOException {
    List<Path> files = MoreFiles.listFiles(folder);
    Path file = files.get(0);
    return switch (via) {
      case INBOX -> new Way(drain.inbox(folder));
      case GZIP -> {
        GzipFile packed = gzip == null ? GzipFile.of(file, scratch) : gzip;
        gzip = packed;
        yield new Way(drain.inbox(packed.file()), timing -> packed.inflatingSeconds());
      }
      case COPY -> new Way(drain.copy(folder));
      case S3 -> {
        bucket = bucket == null ? sources.bucketStage(folder) : bucket;
        yield new Way(drain.pipe(bucket), Drain.Timing::sourcesCpu);
      }
      case SNOWPIPE -> new Way(drain.snowpipe(folder));
      case HTTP -> new Way(drain.http(file, encoding.mediaType()));
      case CHANNEL -> new Way(drain.channel(file));
      case LOAD -> new Way(drain.commandLine(files));
      case KAFKA -> {
        topic = topic == null ? produce(file, drain) : topic;
        yield new Way(drain.pipe(topic), Drain.Timing::sourcesCpu);
      }
    };
  }

  /** Gives the stage. The records in text must have a line each. */
  private String produce(Path file, Drain drain) throws IOException {
    try (Lines lines = new Lines(encoding.isText() ? file : data.file())) {
      int headerLines = encoding == Encoding.XML ? 2 : encoding == Encoding.CSV ? 1 : 0;
      for (int line = 0; line < headerLines; line++) {
        lines.next();
      }
      return encoding == Encoding.AVRO
          ? drain.produce(() -> AsAvro.message(lines.next()), records, Sources.PARTITIONS)
              + registry.property()
          : drain.produce(lines::next, records, Sources.PARTITIONS)
              + (encoding == Encoding.NDJSON ? "" : " FILE_FORMAT = (TYPE = " + encoding + ")");
    }
  }
}
