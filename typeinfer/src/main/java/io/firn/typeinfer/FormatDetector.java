package io.firn.typeinfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Format;
import io.firn.core.LoadOptions;
import io.firn.typeinfer.csv.CsvFormat;
import io.firn.typeinfer.format.FormatHint;
import io.firn.typeinfer.format.Opening;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Chooses an input's format from its options, its first bytes and its name, in that order. */
public final class FormatDetector {
  private static final Map<String, String> UNREAD_SIGNATURES =
      Map.of(
          "PK\3\4", "a ZIP archive or an Excel workbook; unpack it, or save the sheet as CSV",
          "\u00d0\u00cf\21\u00e0", "an old Office document; save the sheet as CSV",
          "7z\u00bc\u00af", "a 7-Zip archive; unpack it",
          "Rar!\32", "a RAR archive; unpack it",
          "\4\"M\30", "compressed with LZ4; use gzip, zstd or bzip2",
          "\u00ff\6\0\0sNaPpY", "compressed with Snappy; use gzip, zstd or bzip2",
          "%PDF-", "a PDF document",
          "SQLite format 3\0", "a SQLite database; export its rows",
          "ARROW1\0", "an Arrow file; write it as Parquet",
          "ORC\n", "an ORC file; write it as Parquet");
  private static final Set<String> UNREAD_SUFFIXES =
      Set.of("orc", "xlsx", "xls", "zip", "tar", "tgz", "7z", "lz4", "snappy");
  private static final String GZIP_SIGNATURE = "\37\u008b";
  private static final String TAR_SIGNATURE = "ustar";
  private static final int TAR_SIGNATURE_OFFSET = 257;

  /** Not the {@code <34>} that starts a line of syslog. The zeros are those of UTF-16. */
  private static final Pattern XML_START = Pattern.compile("[\\s\\x00]*<\\x00?[?!_:\\p{L}]");

  private static final Pattern JSON_LINE = Pattern.compile("(?m)^[ \\t]*+(\\{|\\[\\s*[\\[{\"])");

  /** Stricter than the above, as a table may start with {@code <ticker>,} or {@code [id],}. */
  private static final Pattern XML_DOCUMENT =
      Pattern.compile(
          "\\s*+(<[?!]|<[_\\p{L}][^<>,;|]*+>\\s*+<|<([_\\p{L}][\\w:.-]*+)(\\s++[\\w:.-]++=|>[^<]*+</\\2>))");

  private static final Pattern HTML_START = Pattern.compile("(?i)\\s*+<(!doctype )?html[\\s>]");
  private static final Pattern JSON_DOCUMENT =
      Pattern.compile(
          "\\s*+(\\{\\s*+(\"|\\}|\\z)|\\[\\s*+([\\[{\"\\]]|\\z|(?:-?\\d[\\d.eE+-]*+|true|false|null)\\s*+(,|\\]\\s*+\\z)))");

  /** What is left of JSON that lost its start: a key, or a line of an array. */
  private static final Pattern JSON_PIECE =
      Pattern.compile(
          "(?m)(?<!\")\"\\s*+:\\s*+[\"\\[{\\dtfn-]|^[ \\t]*+(\\[[^\\]\\n]*,|\\[?[\\[\\]}],?[ \\t]*+$)");

  private FormatDetector() {}

  /** {@code head} is the start of the decompressed input. */
  public static Format detect(byte[] head, LoadOptions options, FormatHint hint)
      throws IOException {
    String signature = new String(head, 0, Math.min(head.length, 512), ISO_8859_1);
    refuseUnread(signature);
    Optional<Format> binary = binaryFormat(signature);
    if (options.format().isPresent()) {
      if (binary.isPresent() && !binary.equals(options.format())) {
        throw unsupported(binary.get() + ", but TYPE is " + options.format().get());
      }
      return options.format().get();
    }
    Optional<Format> known = binary.or(hint::format);
    if (known.isEmpty() && UNREAD_SUFFIXES.contains(hint.suffix())) {
      throw unsupported(
          "marked as " + hint.suffix() + ", which Firn does not read; if it is not, set TYPE");
    }
    if (known.isPresent() && known.get() != Format.CSV) {
      return known.get();
    }
    String text = text(head, options);
    if (known.isPresent() || (options.csv().describesTable() && !startsAsJson(text))) {
      return byTextOfTable(text);
    }
    return byText(text, head.length < Opening.HEAD_BYTES, options, hint);
  }

  /** Whether an input that starts as a JSON object is sure to be detected as JSON. */
  static boolean allowsJson(LoadOptions options, FormatHint hint) {
    return options
        .format()
        .or(hint::format)
        .map(Format.JSON::equals)
        .orElse(!UNREAD_SUFFIXES.contains(hint.suffix()));
  }

  private static void refuseUnread(String signature) {
    UNREAD_SIGNATURES.forEach(
        (start, what) -> {
          if (signature.startsWith(start)) {
            throw unsupported(what);
          }
        });
    if (signature.startsWith(GZIP_SIGNATURE)) {
      throw unsupported("compressed twice; take off the outer compression");
    }
    if (signature.startsWith("\0" + TAR_SIGNATURE, TAR_SIGNATURE_OFFSET - 1)) {
      throw unsupported("a tar archive; unpack it");
    }
  }

  private static Optional<Format> binaryFormat(String signature) {
    if (signature.startsWith("Obj\1")) {
      return Optional.of(Format.AVRO);
    }
    // A CSV header may start with PAR1 too, but does not go on with a control character.
    boolean parquet =
        signature.startsWith("PAR1") && signature.length() > 4 && signature.charAt(4) == '\25';
    return parquet ? Optional.of(Format.PARQUET) : Optional.empty();
  }

  private static String text(byte[] head, LoadOptions options) throws IOException {
    try (InputStream text =
        Decoding.toUtf8(new ByteArrayInputStream(head), options.encoding(), true)) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }

  /** Exports are often named .csv whatever they hold, and a server's error page is saved as one. */
  private static Format byTextOfTable(String text) {
    if (HTML_START.matcher(text).lookingAt()) {
      throw unsupported("an HTML page, not CSV; if it is CSV, set TYPE");
    }
    if (XML_DOCUMENT.matcher(text).lookingAt()) {
      return Format.XML;
    }
    return startsAsJson(text) ? Format.JSON : Format.CSV;
  }

  private static boolean startsAsJson(String text) {
    return JSON_DOCUMENT.matcher(text).lookingAt();
  }

  private static Format byText(String text, boolean whole, LoadOptions options, FormatHint hint) {
    if (XML_START.matcher(text).lookingAt()) {
      return Format.XML;
    }
    // One bad line must not turn JSON records into text.
    if (JSON_LINE.matcher(text).find()) {
      return Format.JSON;
    }
    if (hint.suffix().equals("log")) {
      return Format.LINES;
    }
    return !JSON_PIECE.matcher(text).find()
            && CsvFormat.isTable(text.getBytes(UTF_8), whole, options.csv())
        ? Format.CSV
        : Format.JSON;
  }

  private static FirnException unsupported(String what) {
    return new FirnException(ErrorCode.UNSUPPORTED_FORMAT, "The input is " + what);
  }
}
