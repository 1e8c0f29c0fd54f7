package io.firn.query;

import static io.firn.query.exec.Answer.integer;
import static io.firn.query.exec.Answer.text;
import static io.firn.query.exec.Answer.time;

import io.firn.catalog.Copy;
import io.firn.catalog.Definition;
import io.firn.core.Reject;
import io.firn.core.TableName;
import io.firn.query.QueryService.Services;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.RowSource;
import io.firn.query.load.Loader;
import io.firn.query.sql.DefinitionKind;
import io.firn.query.sql.Statement;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** LIST, COPY INTO, REFRESH and SEEK: the statements that the loader carries out. */
final class StageCommands {
  private static final List<ResultColumn> COPIED =
      List.of(
          text("file"),
          text("status"),
          integer("rows_parsed"),
          integer("rows_loaded"),
          integer("error_limit"),
          integer("errors_seen"),
          text("first_error"),
          integer("first_error_line"),
          integer("first_error_character"),
          text("first_error_column_name"));

  private final Loader loader;
  private final DefinitionCommands definitions;

  StageCommands(Services services) {
    this.loader = services.loader().get();
    this.definitions = new DefinitionCommands(services);
  }

  Answer run(Statement.OnStages statement, BooleanSupplier cancelled) {
    if (statement instanceof Statement.CopyInto copy) {
      return copy(copy.copy(), cancelled);
    }
    if (statement instanceof Statement.ListFiles list) {
      return list(list);
    }
    if (statement instanceof Statement.Refresh refresh) {
      return onPipe(refresh.pipe(), refresh.ifExists(), () -> refresh(refresh));
    }
    Statement.Seek seek = (Statement.Seek) statement;
    return onPipe(
        seek.pipe(),
        seek.ifExists(),
        () -> {
          loader.seek(seek.pipe(), seek.topic(), seek.partition(), seek.target());
          return Answer.status("Pipe " + seek.pipe() + " moved.");
        });
  }

  private Answer onPipe(TableName pipe, boolean ifExists, Supplier<Answer> action) {
    if (ifExists && !definitions.exists(DefinitionKind.PIPE, pipe)) {
      return Answer.status(DefinitionCommands.absent(DefinitionKind.PIPE, pipe));
    }
    definitions.require(DefinitionKind.PIPE, pipe);
    return action.get();
  }

  private Answer list(Statement.ListFiles list) {
    Definition.Stage stage =
        (Definition.Stage)
            definitions.require(DefinitionKind.STAGE, list.location().stage()).definition();
    return new Answer(
        List.of(text("name"), integer("size"), text("md5"), time("last_modified")),
        sink ->
            loader.list(
                stage,
                list.location().path(),
                list.pattern(),
                file ->
                    sink.row(
                        file.url(),
                        file.size(),
                        file.checksum().orElse(null),
                        file.modified().truncatedTo(ChronoUnit.MICROS))));
  }

  private Answer refresh(Statement.Refresh refresh) {
    return new Answer(
        List.of(text("file"), text("status")),
        sink ->
            loader.refresh(
                refresh.pipe(),
                refresh.prefix(),
                refresh.modifiedAfter(),
                path -> sink.row(path, "SENT")));
  }

  private Answer copy(Copy copy, BooleanSupplier cancelled) {
    definitions.requireNames(copy);
    return copied(loader.copy(copy, cancelled));
  }

  static Answer copied(List<Loader.Copied> files) {
    if (files.isEmpty()) {
      return Answer.status("Copy executed with 0 files processed.");
    }
    return new Answer(COPIED, sink -> files.forEach(file -> copied(file, sink)));
  }

  private static void copied(Loader.Copied file, RowSource.Sink sink) {
    Optional<Reject> reject = file.firstReject();
    sink.row(
        file.url(),
        file.status(),
        file.rowsLoaded() + file.errorsSeen(),
        file.rowsLoaded(),
        file.errorLimit(),
        file.errorsSeen(),
        reject.map(Reject::error).or(file::firstError).orElse(null),
        reject.map(Reject::line).orElse(null),
        reject.map(Reject::column).orElse(null),
        null);
  }
}
