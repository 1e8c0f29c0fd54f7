package io.firn.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firn.catalog.Commit;
import io.firn.catalog.Load;
import io.firn.catalog.Progress;
import io.firn.catalog.RejectSet;
import io.firn.core.Format;
import io.firn.core.Reject;
import io.firn.core.Replayable;
import io.firn.core.RowOrigin;
import io.firn.typeinfer.BatchBuilder;
import io.firn.typeinfer.Decoding;
import io.firn.typeinfer.Formats;
import io.firn.typeinfer.format.Layout;
import io.firn.typeinfer.format.MessageScanner;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns rejects into rows, and marks them as replayed in the same commit. */
final class Replay implements ShapingReader.Results {
  private static final Pattern ESCAPED_BYTE = Pattern.compile("\\\\x([89A-F][0-9A-F])");

  private final Services services;
  private final Transaction transaction;
  private final Load load;
  private final Recipe recipe;
  private final RowOrigin origin;
  private final BatchBuilder builder;
  private final Deque<Replayable> shaping = new ArrayDeque<>();
  private final List<Long> replayed = new ArrayList<>();
  private final List<Reject> errors = new ArrayList<>();

  Replay(Services services, Transaction transaction, Load load, Recipe recipe) {
    this.services = services;
    this.transaction = transaction;
    this.load = load;
    this.recipe = recipe;
    origin = services.origin(services.catalog().writes().nextLoadIds(1), load.origin().fileName());
    builder = transaction.newBatch(0);
  }

  LoadResult run(Optional<Layout.Stored> layout, List<Replayable> rejects) throws IOException {
    Format format =
        recipe.options().format().or(() -> layout.map(Layout.Stored::format)).orElse(Format.JSON);
    // The rejects of a binary file are the JSON that was made of its records.
    boolean fromKafka =
        load.origin().fileName() == null && load.staged().flatMap(Load.Staged::pipe).isPresent();
    if (!fromKafka && (format == Format.AVRO || format == Format.PARQUET)) {
      format = Format.JSON;
    }
    Format read = format;
    MessageScanner scanner =
        Formats.reader(read)
            .messages(
                recipe.options(),
                services.settings().limits(),
                layout.filter(stored -> stored.format() == read).map(Layout.Stored::detail))
            .within(services.settings().limits());
    try (builder) {
      ShapingReader reader = new ShapingReader(recipe, origin, this);
      for (Replayable reject : rejects) {
        byte[] text = bytes(reject);
        reader.nextIs(fromKafka ? MessagePlace.in(reject.error()) : null);
        shaping.add(reject);
        Reject again = scanner.scan(text, 0, text.length, reader, reject.line());
        if (again != null) {
          fail(shaping.removeLast(), again.column(), again.error());
        }
      }
      reader.flush();
      return commit();
    }
  }

  /** The record's own bytes, which its reject holds as {@code \xNN} where they are not UTF-8. */
  private byte[] bytes(Replayable reject) {
    if (!reject.error().contains("not valid UTF-8")) {
      return reject.record().getBytes(UTF_8);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher escape = ESCAPED_BYTE.matcher(reject.record());
    int from = 0;
    for (; escape.find(); from = escape.end()) {
      bytes.writeBytes(reject.record().substring(from, escape.start()).getBytes(UTF_8));
      bytes.write(HexFormat.fromHexDigits(escape.group(1)));
    }
    bytes.writeBytes(reject.record().substring(from).getBytes(UTF_8));
    try (InputStream text =
        Decoding.toUtf8(
            new ByteArrayInputStream(bytes.toByteArray()),
            recipe.options().encoding(),
            recipe.options().replaceInvalidCharacters())) {
      return text.readAllBytes();
    } catch (IOException notInThatEncodingEither) {
      return bytes.toByteArray();
    }
  }

  @Override
  public void row(ShapingReader.Accepted record, ByteBuffer json, @Nullable ByteBuffer kept) {
    builder.convertedBy(record.conversion());
    // Records may share a line, and the rows of a hybrid table are told apart by their numbers.
    long number = transaction.table().isHybrid() ? builder.rows() + 1L : record.source().number();
    builder.add(origin, number, json, record.source().message(), kept);
    replayed.add(shaping.remove().number());
  }

  @Override
  public void deletion(ShapingReader.Accepted record, String key) {
    builder.addDeletion(origin, builder.rows() + 1L, key);
    replayed.add(shaping.remove().number());
  }

  @Override
  public void failed(ShapingReader.Accepted record, String error) {
    fail(shaping.remove(), 1, error);
  }

  private void fail(Replayable reject, long column, String error) {
    errors.add(LoadResult.shortened(new Reject(reject.line(), column, error, reject.record())));
  }

  private LoadResult commit() {
    Load finished =
        new Load(
            origin,
            Load.Status.LOADED,
            Load.Change.REPLAYED,
            Optional.of(services.clock().instant()),
            builder.rawBytes(),
            replayed.size(),
            0,
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    LoadResult result =
        new LoadResult(
            errors.isEmpty()
                ? LoadResult.Status.LOADED
                : replayed.isEmpty()
                    ? LoadResult.Status.LOAD_FAILED
                    : LoadResult.Status.PARTIALLY_LOADED,
            replayed.size(),
            errors.size(),
            errors.stream().limit(LoadResult.MAX_ERRORS).toList(),
            errors.stream().findFirst().map(Reject::describe));
    if (!replayed.isEmpty()) {
      transaction.append(builder, true);
      Progress progress =
          new Progress.RejectsReplayed(load.origin().loadId(), replayed, origin.loadId());
      Commit.FinishedLoad done = new Commit.FinishedLoad(finished, RejectSet.NONE);
      transaction.commit(
          List.of(
              new Conclusion(Optional.of(done), Optional.of(progress), result, Optional.empty())),
          true);
    }
    return result;
  }
}
