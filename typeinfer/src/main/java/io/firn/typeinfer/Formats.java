package io.firn.typeinfer;

import io.firn.config.Settings;
import io.firn.core.Format;
import io.firn.core.LoadOptions;
import io.firn.typeinfer.avro.AvroFormat;
import io.firn.typeinfer.connect.ConnectJson;
import io.firn.typeinfer.csv.CsvFormat;
import io.firn.typeinfer.csv.LinesFormat;
import io.firn.typeinfer.format.FormatHint;
import io.firn.typeinfer.format.RecordFormat;
import io.firn.typeinfer.format.Segmenter;
import io.firn.typeinfer.json.JsonFormat;
import io.firn.typeinfer.json.ShortJson;
import io.firn.typeinfer.parquet.ParquetFormat;
import io.firn.typeinfer.xml.XmlFormat;
import java.util.Optional;

/** The reader of each format. */
public final class Formats {
  private Formats() {}

  /** A shortcut past detection and decoding, for the inputs that {@link ShortJson} takes. */
  public static Optional<Segmenter> openShort(
      byte[] stored, LoadOptions options, FormatHint hint, Settings.Limits limits) {
    return FormatDetector.allowsJson(options, hint)
        ? ShortJson.of(stored, options, hint, limits)
            .map(json -> ConnectJson.around(json, options, limits))
        : Optional.empty();
  }

  public static RecordFormat reader(Format format) {
    return switch (format) {
      case JSON -> new ConnectJson(new JsonFormat());
      case XML -> new XmlFormat();
      case CSV -> new CsvFormat();
      case LINES -> new LinesFormat();
      case AVRO -> new AvroFormat();
      case PARQUET -> new ParquetFormat();
    };
  }
}
