package io.firn.query;

import io.firn.catalog.Catalog;
import io.firn.catalog.Container;
import io.firn.catalog.Containers;
import io.firn.catalog.Definition;
import io.firn.catalog.Definitions;
import io.firn.catalog.Table;
import io.firn.catalog.TimeTravel;
import io.firn.catalog.View;
import io.firn.catalog.Views;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.query.bind.Moments;
import io.firn.query.exec.Answer;
import io.firn.query.sql.Properties;
import io.firn.query.sql.Recall;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.Statement.IfExists;
import io.firn.query.system.Inventory;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** UNDROP and CLONE. */
final class RecallCommands {
  private final StatementEnvironment environment;
  private final ContainerCommands containers;
  private final Catalog catalog;

  RecallCommands(StatementEnvironment environment, ContainerCommands containers) {
    this.environment = environment;
    this.containers = containers;
    this.catalog = environment.services().catalog();
  }

  /** Gives a table the retention that its CREATE or ALTER names, if that names one. */
  static void setRetention(Catalog catalog, Table table, Properties properties) {
    properties
        .retention()
        .ifPresent(given -> catalog.timeTravel().setRetention(table, given.time()));
  }

  Answer run(Statement.Recalls statement) {
    Parameters.requireCount(statement.parameterCount(), environment.parameters());
    try {
      if (statement.recall() instanceof Recall.Undrop undrop) {
        return Answer.status(
            "Table " + catalog.timeTravel().undrop(undrop.table()).name() + " restored.");
      }
      return statement.recall() instanceof Recall.CloneTable clone
          ? Answer.status(cloneTable(clone))
          : cloneContainer((Recall.CloneContainer) statement.recall());
    } finally {
      environment.services().loader().get().definitionsChanged();
    }
  }

  private String cloneTable(Recall.CloneTable clone) {
    Table source = environment.lookup().find(clone.source());
    Optional<Instant> moment = clone.moment().map(written -> Moments.resolve(environment, written));
    Table created;
    try {
      created =
          catalog
              .timeTravel()
              .clone(source, moment, clone.name(), clone.ifExists() == IfExists.REPLACE);
    } catch (FirnException e) {
      if (e.code() == ErrorCode.TABLE_EXISTS && clone.ifExists() == IfExists.KEEP) {
        return "Table " + clone.name() + " already exists.";
      }
      throw e;
    }
    Properties properties = clone.properties();
    setRetention(catalog, created, properties);
    if (properties.comment().isPresent()) {
      catalog
          .tables()
          .setComments(
              created, catalog.tables().comments(created).withOwn(properties.storedComment()));
    }
    return "Table " + created.name() + " created." + properties.note();
  }

  private Answer cloneContainer(Recall.CloneContainer clone) {
    Inventory inventory = environment.services().inventory();
    Container source = inventory.require(clone.source());
    Container name = clone.create().name();
    if (name.holds(source)) {
      throw SqlError.invalid(name.label() + " cannot be a clone of itself");
    }
    if (clone.create().ifExists() != IfExists.REPLACE && inventory.find(name).isPresent()) {
      return containers.run(clone.create());
    }
    Optional<Instant> moment = clone.moment().map(written -> Moments.resolve(environment, written));
    List<Table> tables =
        catalog.tables().list().stream()
            .filter(table -> source.holds(table.name()))
            .filter(table -> moment.filter(table.createdAt()::isAfter).isEmpty())
            .toList();
    Optional<Table> other = tables.stream().filter(table -> !TimeTravel.covers(table)).findFirst();
    if (other.isPresent()) {
      throw SqlError.unsupported("Cloning " + source + " with its table " + other.get().name());
    }
    // A table whose past does not reach that far fails the statement before it has changed
    // anything.
    moment.ifPresent(time -> tables.forEach(table -> catalog.timeTravel().at(table, time).close()));
    Answer answer = containers.run(clone.create());
    UnaryOperator<TableName> moved =
        old -> new TableName(name.database(), name.schema().orElse(old.schema()), old.table());
    tables.forEach(
        table -> catalog.timeTravel().clone(table, moment, moved.apply(table.name()), false));
    copyDefinitions(source, name, moved);
    return answer;
  }

  /** Stages and pipes stay behind: a second pipe would load the same files, or purge them. */
  private void copyDefinitions(Container source, Container name, UnaryOperator<TableName> moved) {
    Containers all = catalog.tables().containers();
    for (Containers.Stored stored : all.list()) {
      if (source.schema().isEmpty()
          && stored.name().schema().isPresent()
          && source.holds(stored.name())) {
        all.create(new Container(name.database(), stored.name().schema()), stored.comment());
      }
    }
    Views views = catalog.tables().views();
    for (Views.Stored stored : views.list()) {
      View view = stored.view();
      if (source.holds(view.name())) {
        views.create(
            new View(
                moved.apply(view.name()),
                view.columns(),
                view.query(),
                view.secure(),
                view.comments()));
      }
    }
    for (Definitions.Stored<Definition.FileFormat> stored :
        catalog.definitions().list(Definition.FileFormat.class)) {
      Definition.FileFormat format = stored.definition();
      if (source.holds(format.name())) {
        catalog
            .definitions()
            .create(new Definition.FileFormat(moved.apply(format.name()), format.options()));
      }
    }
  }
}
