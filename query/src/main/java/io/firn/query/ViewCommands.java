package io.firn.query;

import static io.firn.query.exec.Answer.flag;
import static io.firn.query.exec.Answer.text;
import static io.firn.query.exec.Answer.time;

import io.firn.catalog.Comments;
import io.firn.catalog.Table;
import io.firn.catalog.Tables;
import io.firn.catalog.View;
import io.firn.catalog.Views;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.query.bind.Suggestions;
import io.firn.query.bind.ViewBinder;
import io.firn.query.exec.Answer;
import io.firn.query.sql.Identifier;
import io.firn.query.sql.Listing;
import io.firn.query.sql.NamePattern;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.Statement.IfExists;
import io.firn.query.system.Ddl;
import io.firn.query.system.ShownColumn;
import java.util.List;
import java.util.Optional;

/** The statements about views, and those that take a table or a view alike. */
final class ViewCommands {
  private final StatementEnvironment environment;
  private final Tables tables;
  private final Views views;

  ViewCommands(StatementEnvironment environment) {
    this.environment = environment;
    this.tables = environment.services().catalog().tables();
    this.views = tables.views();
  }

  Answer run(Statement.OnViews statement) {
    if (statement instanceof Statement.ShowViews show) {
      return show(show.listing());
    }
    if (statement instanceof Statement.ShowColumns show) {
      return showColumns(show.object(), show.like().orElse("%"));
    }
    // One at a time, so that no ALTER undoes another or brings back what was dropped.
    synchronized (views) {
      return Answer.status(change(statement));
    }
  }

  Answer describe(TableName name) {
    List<ShownColumn> columns = environment.columns(name);
    return new Answer(
        List.of(text("name"), text("type"), text("comment")),
        sink ->
            columns.forEach(
                column -> sink.row(column.name(), column.type(), column.comment().orElse(null))));
  }

  private String change(Statement.OnViews statement) {
    if (statement instanceof Statement.CreateView create) {
      return create(create);
    }
    if (statement instanceof Statement.AlterView alter) {
      return alter(alter);
    }
    if (statement instanceof Statement.Comment comment) {
      return comment(comment);
    }
    Statement.DropView drop = (Statement.DropView) statement;
    return views.drop(drop.name())
        ? "View " + drop.name() + " dropped."
        : absent(drop.name(), drop.ifExists());
  }

  private String create(Statement.CreateView create) {
    View view = create.view();
    String subject = "View " + view.name();
    view.name().requireWritable();
    if (create.ifExists() == IfExists.REPLACE || views.find(view.name()).isEmpty()) {
      ViewBinder.check(view, create.query(), environment);
      if (create.ifExists() == IfExists.REPLACE) {
        views.put(view);
      }
      if (create.ifExists() == IfExists.REPLACE || views.create(view)) {
        return subject + " created." + create.properties().note();
      }
    }
    if (create.ifExists() == IfExists.FAIL) {
      throw new FirnException(ErrorCode.ALREADY_EXISTS, subject + " already exists");
    }
    return subject + " already exists.";
  }

  private String alter(Statement.AlterView alter) {
    Optional<View> found = environment.lookup().view(alter.name());
    if (found.isEmpty()) {
      return absent(alter.name(), alter.ifExists());
    }
    View old = found.get();
    Comments comments =
        alter.properties().comment().isPresent()
            ? old.comments().withOwn(alter.properties().storedComment())
            : old.comments();
    views.put(
        new View(
            old.name(), old.columns(), old.query(), alter.secure().orElse(old.secure()), comments));
    return "View " + alter.name() + " altered." + alter.properties().note();
  }

  private String comment(Statement.Comment comment) {
    Optional<View> view = environment.lookup().view(comment.object());
    if (view.isEmpty() && comment.ifExists() && tables.find(comment.object()).isEmpty()) {
      return comment.object() + " does not exist.";
    }
    if (view.isPresent()) {
      views.put(view.get().with(changed(view.get().comments(), comment)));
    } else {
      Table table = environment.lookup().find(comment.object());
      tables.setComments(table, changed(tables.comments(table), comment));
    }
    return "Comment set.";
  }

  private Comments changed(Comments old, Statement.Comment comment) {
    if (comment.column().isEmpty()) {
      return old.withOwn(Optional.of(comment.text()).filter(text -> !text.isEmpty()));
    }
    Identifier column = comment.column().get();
    List<String> names =
        environment.columns(comment.object()).stream().map(ShownColumn::name).toList();
    if (names.stream().noneMatch(column::matches)) {
      throw new SqlError(
          ErrorCode.UNKNOWN_COLUMN,
          "Unknown column "
              + column.text()
              + "."
              + Suggestions.nearest(column.text(), names.stream()),
          column.at());
    }
    return old.withColumn(column.text(), comment.text());
  }

  private String absent(TableName name, boolean allowed) {
    if (tables.find(name).isPresent()) {
      throw SqlError.invalid(name + " is a table, not a view");
    }
    String status = "View " + name + " does not exist.";
    if (allowed) {
      return status;
    }
    List<TableName> names =
        environment.services().inventory().views().stream()
            .map(stored -> stored.view().name())
            .toList();
    throw new FirnException(ErrorCode.NOT_FOUND, status + Suggestions.nearestObject(name, names));
  }

  private Answer show(Listing listing) {
    List<Views.Stored> listed =
        listing.objects(environment.services().inventory().views(), stored -> stored.view().name());
    return new Answer(
        List.of(
            text("name"),
            text("database_name"),
            text("schema_name"),
            text("text"),
            flag("is_secure"),
            text("comment"),
            time("created_on")),
        sink -> {
          for (Views.Stored stored : listed) {
            View view = stored.view();
            sink.row(
                view.name().table(),
                view.name().database(),
                view.name().schema(),
                Ddl.of(view),
                view.secure(),
                view.comments().own().orElse(null),
                stored.createdAt());
          }
        });
  }

  private Answer showColumns(TableName name, String like) {
    List<ShownColumn> columns =
        environment.columns(name).stream()
            .filter(column -> NamePattern.matches(like, column.name()))
            .toList();
    return new Answer(
        List.of(
            text("table_name"),
            text("schema_name"),
            text("column_name"),
            text("data_type"),
            flag("null?"),
            text("comment"),
            text("database_name")),
        sink ->
            columns.forEach(
                column ->
                    sink.row(
                        name.table(),
                        name.schema(),
                        column.name(),
                        column.type(),
                        column.nullable(),
                        column.comment().orElse(null),
                        name.database())));
  }
}
