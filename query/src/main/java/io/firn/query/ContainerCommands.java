package io.firn.query;

import static io.firn.query.exec.Answer.text;
import static io.firn.query.exec.Answer.time;

import io.firn.catalog.Container;
import io.firn.catalog.Containers;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.Namespace;
import io.firn.core.TableName;
import io.firn.query.QueryService.Services;
import io.firn.query.access.GrantKeeper;
import io.firn.query.exec.Answer;
import io.firn.query.sql.Listing;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.Statement.IfExists;
import io.firn.query.system.Inventory;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The statements about databases and schemas. */
final class ContainerCommands {
  private final Services services;
  private final Containers containers;
  private final Inventory inventory;
  private final Namespace current;
  private final Consumer<Namespace> switchTo;

  ContainerCommands(Services services, Namespace current, Consumer<Namespace> switchTo) {
    this.services = services;
    this.containers = services.catalog().tables().containers();
    this.inventory = services.inventory();
    this.current = current;
    this.switchTo = switchTo;
  }

  Answer run(Statement.OnContainers statement) {
    if (statement instanceof Statement.ShowContainers show) {
      return show(show.schemas(), show.listing());
    }
    if (statement instanceof Statement.Use use) {
      Namespace chosen = inventory.require(use.name()).namespace();
      switchTo.accept(chosen);
      return Answer.status("Using " + chosen + ".");
    }
    if (statement instanceof Statement.CreateContainer create) {
      return Answer.status(create(create));
    }
    return Answer.status(
        statement instanceof Statement.AlterContainer alter
            ? alter(alter)
            : drop((Statement.DropContainer) statement));
  }

  /** As in Snowflake, what is created becomes the current namespace. */
  private String create(Statement.CreateContainer create) {
    Container name = writable(create.name());
    if (create.ifExists() == IfExists.REPLACE) {
      dropWithContents(name);
    }
    boolean isNew =
        (create.ifExists() == IfExists.REPLACE || inventory.find(name).isEmpty())
            && containers.create(name, create.properties().storedComment());
    if (!isNew && create.ifExists() == IfExists.FAIL) {
      throw new FirnException(ErrorCode.ALREADY_EXISTS, name.label() + " already exists");
    }
    if (isNew) {
      containers.create(
          name.schema().isEmpty()
              ? Container.of(name.namespace())
              : Container.ofDatabase(name.database()),
          Optional.empty());
    }
    // Also if it was there, so that a script means the same on its second run.
    switchTo.accept(name.namespace());
    return name.label() + (isNew ? " created." + create.properties().note() : " already exists.");
  }

  private String alter(Statement.AlterContainer alter) {
    if (alter.ifExists() && inventory.find(alter.name()).isEmpty()) {
      return alter.name().label() + " does not exist.";
    }
    Container name = inventory.require(writable(alter.name()));
    if (alter.properties().comment().isPresent()) {
      containers.setComment(name, alter.properties().storedComment());
    }
    return name.label() + " altered." + alter.properties().note();
  }

  private String drop(Statement.DropContainer drop) {
    if (drop.ifExists() && inventory.find(drop.name()).isEmpty()) {
      return drop.name().label() + " does not exist.";
    }
    Container name = inventory.require(writable(drop.name()));
    Optional<TableName> held =
        inventory.objects().stream().map(Inventory.Entry::name).filter(name::holds).findFirst();
    if (!drop.cascades() && held.isPresent()) {
      throw SqlError.invalid(name.label() + " is not empty: it holds " + held.get());
    }
    dropWithContents(name);
    return name.label() + " dropped.";
  }

  /** The name goes last, so a drop that was cut short can be repeated. */
  private void dropWithContents(Container name) {
    if (name.holds(Container.of(Namespace.DEFAULT))) {
      throw SqlError.invalid(name.label() + " is the default, and cannot be dropped or replaced");
    }
    try {
      synchronized (services.catalog().definitions()) {
        inventory.objects().stream()
            .filter(object -> name.holds(object.name()))
            .forEach(object -> object.drop().run());
      }
    } finally {
      services.loader().get().definitionsChanged();
    }
    new GrantKeeper(services.catalog().access()).forget(name);
    containers.list().stream()
        .map(Containers.Stored::name)
        .filter(name::holds)
        .forEach(containers::drop);
  }

  private static Container writable(Container name) {
    if (name.schema().filter(TableName::isBuiltInSchema).isPresent()) {
      throw new FirnException(ErrorCode.INVALID_NAME, name.label() + " is read-only");
    }
    return name;
  }

  private Answer show(boolean schemas, Listing listing) {
    List<Containers.Stored> listed =
        inventory.containers().stream()
            .filter(each -> each.name().schema().isPresent() == schemas)
            .filter(
                each ->
                    schemas
                        ? listing.lists(each.name(), each.name().name())
                        : listing.matches(each.name().name()))
            .limit(listing.limit())
            .toList();
    return new Answer(
        List.of(
            time("created_on"),
            text("name"),
            text("is_default"),
            text("is_current"),
            text(schemas ? "database_name" : "origin"),
            text("comment")),
        sink -> {
          for (Containers.Stored each : listed) {
            Container name = each.name();
            sink.row(
                each.createdAt(),
                name.name(),
                name.holds(Container.of(Namespace.DEFAULT)) ? "Y" : "N",
                name.holds(Container.of(current)) ? "Y" : "N",
                schemas ? name.database() : null,
                each.comment().orElse(null));
          }
        });
  }
}
