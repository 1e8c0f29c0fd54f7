package io.firn.ingest;

import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.CharMatcher;
import com.google.common.net.MediaType;
import io.firn.config.Settings;
import io.firn.core.Compression;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.LoadOptions;
import io.firn.core.TableName;
import io.firn.typeinfer.Decoding;
import io.firn.typeinfer.format.FormatHint;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** An {@link Upload} as an input. */
final class UploadInput implements Input, Content {
  private static final Set<String> ENCODINGS =
      Set.of("identity", "gzip", "x-gzip", "zstd", "deflate");

  /** What a Content-Type says. */
  private record Declared(FormatHint hint, List<String> charsets) {}

  /** A client sends the same one with every request. */
  private static final LoadingCache<String, Declared> BY_CONTENT_TYPE =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build(UploadInput::declared);

  private final Upload upload;
  private final Upload.Identity identity;
  private final Settings settings;
  private final String encoding;
  private final Map<String, String> options = new LinkedHashMap<>();
  private final FormatHint hint;
  private @Nullable Path spool;

  /** Refuses at once what can be refused without reading. */
  UploadInput(Upload upload, Settings settings) {
    this.upload = upload;
    this.settings = settings;
    identity =
        upload.identity() instanceof Upload.File sent
            ? new Upload.File(LocalFile.ledgerUrl(settings, sent.url()), sent.name())
            : upload.identity();
    encoding = upload.contentEncoding().orElse("identity").strip().toLowerCase(Locale.ROOT);
    if (!ENCODINGS.contains(encoding)) {
      throw new FirnException(
          ErrorCode.UNSUPPORTED_FORMAT,
          "Content-Encoding '" + encoding + "' is not supported; use gzip, zstd or deflate");
    }
    Optional<Declared> type = upload.contentType().map(BY_CONTENT_TYPE::get);
    type.ifPresent(named -> named.charsets().forEach(charset -> options.put("ENCODING", charset)));
    upload.options().forEach((name, value) -> options.put(name.toUpperCase(Locale.ROOT), value));
    if (!options.isEmpty()) {
      LoadOptions.parse(List.of(options));
    }
    FormatHint named =
        upload.identity() instanceof Upload.File file
            ? FormatHint.ofFileName(file.name())
            : type.map(Declared::hint).orElse(FormatHint.NONE);
    hint = encoding.equals("identity") ? named : named.asCompressed();
  }

  private static Declared declared(String header) {
    try {
      MediaType type = MediaType.parse(CharMatcher.anyOf("; ").trimFrom(header));
      return new Declared(
          FormatHint.ofMediaSubtype(type.subtype()), type.parameters().get("charset"));
    } catch (IllegalArgumentException e) {
      throw new FirnException(
          ErrorCode.BAD_REQUEST, "Content-Type '" + header + "' is not a media type", e);
    }
  }

  @Override
  public TableName table() {
    return upload.table();
  }

  @Override
  public Upload.Identity identity() {
    return identity;
  }

  @Override
  public Recipe recipe(Transaction transaction) {
    Recipe recipe = transaction.recipe(options);
    return identity instanceof Upload.Append append
        ? recipe.forChannel(append.channel(), length().orElse(0))
        : recipe;
  }

  @Override
  public Content content() {
    return this;
  }

  @Override
  public FormatHint hint() {
    return hint;
  }

  @Override
  public OptionalLong length() {
    return upload.body() instanceof Upload.Buffered buffered
        ? OptionalLong.of(buffered.bytes().remaining())
        : ((Upload.Streamed) upload.body()).length();
  }

  @Override
  public long decodedLimit() {
    return upload.identity() instanceof Upload.File
        ? Long.MAX_VALUE
        : settings.limits().bodyBytes();
  }

  @Override
  public boolean isRemote() {
    return upload.body() instanceof Upload.Streamed;
  }

  @Override
  public boolean mayGrow() {
    return false;
  }

  @Override
  public String stamp() {
    return "";
  }

  @Override
  public boolean createsTable(Optional<Instant> droppedAt) {
    // Its channel went with the table.
    return !(identity instanceof Upload.Append);
  }

  @Override
  public InputStream open() throws IOException {
    return spool == null ? body() : Files.newInputStream(spool);
  }

  @Override
  public Optional<byte[]> inMemory() {
    if (!(upload.body() instanceof Upload.Buffered body) || !encoding.equals("identity")) {
      return Optional.empty();
    }
    ByteBuffer bytes = body.bytes();
    return bytes.hasArray() && bytes.arrayOffset() == 0 && bytes.array().length == bytes.remaining()
        ? Optional.of(bytes.array())
        : Optional.empty();
  }

  /** The body with its Content-Encoding undone; it may be a compressed file still. */
  private InputStream body() throws IOException {
    InputStream sent =
        upload.body() instanceof Upload.Buffered buffered
            ? new ByteBufferBackedInputStream(buffered.bytes().duplicate())
            : new FetchedStream(
                CloseShieldInputStream.wrap(((Upload.Streamed) upload.body()).bytes()));
    return switch (encoding) {
      case "identity" -> sent;
      case "deflate" -> Decoding.decompress(sent, Compression.DEFLATE, true);
      default -> Decoding.decompress(sent);
    };
  }

  @Override
  public void keepForRereading() throws IOException {
    if (isRemote() && spool == null) {
      try (InputStream body = Reading.limited(body(), decodedLimit())) {
        spool = Files.createTempFile(Files.createDirectories(settings.scratch()), "upload", null);
        Files.copy(body, spool, StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  @Override
  public void confirm(boolean cut) {}

  @Override
  public void close() {
    if (upload.body() instanceof Upload.Streamed streamed) {
      IOUtils.closeQuietly(streamed.bytes());
    }
    if (spool != null) {
      FileUtils.deleteQuietly(spool.toFile());
    }
  }
}
