package io.firn.query;

import io.firn.catalog.Copy;
import io.firn.catalog.Definition;
import io.firn.catalog.Definitions;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.query.QueryService.Services;
import io.firn.query.bind.Suggestions;
import io.firn.query.exec.Answer;
import io.firn.query.show.DefinitionListings;
import io.firn.query.sql.DefinitionKind;
import io.firn.query.sql.DefinitionOptions;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.Statement.IfExists;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates, alters and drops stages, file formats and pipes. */
final class DefinitionCommands {
  private final Services services;
  private final Definitions definitions;

  DefinitionCommands(Services services) {
    this.services = services;
    this.definitions = services.catalog().definitions();
  }

  Answer run(Statement.OnDefinitions statement) {
    DefinitionListings listings = new DefinitionListings(services.inventory());
    if (statement instanceof Statement.Show show) {
      return listings.show(show.kind(), show.listing());
    }
    if (statement instanceof Statement.Describe describe) {
      return listings.describe(require(describe.kind(), describe.name()));
    }
    String status;
    // One at a time, so that no ALTER undoes another or brings back what was dropped.
    synchronized (definitions) {
      status = change(statement);
    }
    services.loader().get().definitionsChanged();
    return Answer.status(status);
  }

  Definitions.Stored<?> require(DefinitionKind kind, TableName name) {
    return definitions
        .find(kind.type(), name)
        .filter(stored -> services.inventory().shows(stored.definition()))
        .orElseThrow(() -> unknown(kind, name));
  }

  boolean exists(DefinitionKind kind, TableName name) {
    return definitions.find(kind.type(), name).isPresent();
  }

  static String absent(DefinitionKind kind, TableName name) {
    return kind.label() + " " + name + " does not exist.";
  }

  private String change(Statement.OnDefinitions statement) {
    if (statement instanceof Statement.Define define) {
      return define(define.definition(), define.ifExists());
    }
    if (statement instanceof Statement.DefinePipe pipe) {
      boolean meansCurrent =
          missing(pipe.inCurrentSchema().copy()) < missing(pipe.inOwnSchema().copy());
      return define(meansCurrent ? pipe.inCurrentSchema() : pipe.inOwnSchema(), pipe.ifExists());
    }
    if (statement instanceof Statement.Alter alter) {
      return alter(alter);
    }
    Statement.Drop drop = (Statement.Drop) statement;
    if (definitions.drop(drop.kind().type(), drop.name())) {
      return drop.kind().label() + " " + drop.name() + " dropped.";
    }
    if (!drop.ifExists()) {
      throw unknown(drop.kind(), drop.name());
    }
    return absent(drop.kind(), drop.name());
  }

  /** How many of the objects that a COPY names are not there. */
  private long missing(Copy copy) {
    return Stream.of(
            services.catalog().tables().find(copy.table()).isPresent(),
            exists(DefinitionKind.STAGE, copy.stage()),
            copy.format()
                .named()
                .map(name -> exists(DefinitionKind.FILE_FORMAT, name))
                .orElse(true))
        .filter(present -> !present)
        .count();
  }

  private String define(Definition definition, IfExists ifExists) {
    DefinitionKind kind = DefinitionKind.of(definition);
    String subject = kind.label() + " " + definition.name();
    Optional<Definition> old =
        definitions.find(kind.type(), definition.name()).map(Definitions.Stored::definition);
    if (ifExists == IfExists.REPLACE) {
      // The set-up repeats its statements at every start, which must not resume a paused pipe.
      if (old.isPresent()
          && (same(old.get(), definition) || same(running(old.get()), definition))) {
        return subject + " is unchanged.";
      }
      check(definition);
      definitions.put(definition);
      return subject + " created.";
    }
    if (old.isEmpty()) {
      check(definition);
      if (definitions.create(definition)) {
        return subject + " created.";
      }
    }
    if (ifExists == IfExists.FAIL) {
      throw new FirnException(ErrorCode.ALREADY_EXISTS, subject + " already exists");
    }
    return subject + " already exists.";
  }

  private String alter(Statement.Alter alter) {
    if (alter.ifExists() && !exists(alter.kind(), alter.name())) {
      return absent(alter.kind(), alter.name());
    }
    Definition old = require(alter.kind(), alter.name()).definition();
    Definition altered = DefinitionOptions.apply(old, alter.options());
    // Even a pipe that cannot run can be paused.
    if (!same(running(old), running(altered))) {
      check(altered);
    }
    if (!same(old, altered)) {
      definitions.put(altered);
    }
    return alter.kind().label() + " " + alter.name() + " altered.";
  }

  private static boolean same(Definition stored, Definition given) {
    try {
      return stored.equals(given);
    } catch (FirnException undecryptableCredentials) {
      return false;
    }
  }

  private static Definition running(Definition definition) {
    return definition instanceof Definition.Pipe pipe
        ? new Definition.Pipe(
            pipe.name(), pipe.autoIngest(), false, pipe.options(), pipe.copy(), pipe.text())
        : definition;
  }

  private void check(Definition definition) {
    if (definition instanceof Definition.Stage stage) {
      stage.format().named().ifPresent(name -> require(DefinitionKind.FILE_FORMAT, name));
      services.loader().get().check(stage);
    } else if (definition instanceof Definition.Pipe pipe) {
      requireNames(pipe.copy());
      services.loader().get().check(pipe);
    }
  }

  /**
   * Fails, with a suggestion, if the stage or the file format is missing, or the table is a view.
   */
  void requireNames(Copy copy) {
    if (services.catalog().tables().views().find(copy.table()).isPresent()) {
      throw SqlError.invalid(copy.table() + " is a view, and only a table can be loaded");
    }
    require(DefinitionKind.STAGE, copy.stage());
    copy.format().named().ifPresent(name -> require(DefinitionKind.FILE_FORMAT, name));
  }

  private FirnException unknown(DefinitionKind kind, TableName name) {
    List<TableName> names =
        services.inventory().definitions(kind.type()).stream()
            .map(stored -> stored.definition().name())
            .toList();
    return new FirnException(
        ErrorCode.NOT_FOUND, absent(kind, name) + Suggestions.nearestObject(name, names));
  }
}
