package io.firn.query;

import io.firn.catalog.Catalog;
import io.firn.catalog.ColumnTypes;
import io.firn.catalog.Comments;
import io.firn.catalog.RowExpiry;
import io.firn.catalog.Table;
import io.firn.catalog.TableEdit;
import io.firn.core.DeclaredColumn;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.KeyPath;
import io.firn.query.change.ChangeContext;
import io.firn.query.change.ColumnRewrite;
import io.firn.query.change.ExpiryRules;
import io.firn.query.change.NewRows;
import io.firn.query.change.Template;
import io.firn.query.exec.Answer;
import io.firn.query.load.Loader;
import io.firn.query.sql.Query;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.sql.TableChange;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The statements that make a table from something, or change its name, columns or expiry. */
final class TableChangeCommands {
  private final StatementEnvironment environment;
  private final ChangeContext context;
  private final Catalog catalog;
  private final Loader loader;

  TableChangeCommands(StatementEnvironment environment, ChangeContext context) {
    this.environment = environment;
    this.context = context;
    this.catalog = environment.services().catalog();
    this.loader = environment.services().loader().get();
  }

  Answer run(TableChange change) {
    String status =
        change instanceof TableChange.Alter alter
            ? alter(alter)
            : create((TableChange.Creation) change);
    loader.definitionsChanged();
    return Answer.status(status);
  }

  private String create(TableChange.Creation creation) {
    Statement.CreateTable create = creation.create();
    return TableCommands.creating(
        create,
        () -> {
          if (create.ifExists() != Statement.IfExists.REPLACE
              && catalog.tables().find(create.table()).isPresent()) {
            throw new FirnException(
                ErrorCode.TABLE_EXISTS, "Table " + create.table() + " already exists");
          }
          return make(creation);
        });
  }

  /** Returns what to add to the answer. */
  private String make(TableChange.Creation creation) {
    Statement.CreateTable create = creation.create();
    if (creation instanceof TableChange.CreateAs as) {
      try (NewRows rows = NewRows.of(as, context)) {
        return publish(
            create, rows.declaration(), table -> rows.writeTo(table, loader.editor(), context));
      }
    }
    if (creation instanceof TableChange.CreateLike like) {
      Table model = environment.lookup().find(like.model());
      if (model.isHybrid()) {
        throw SqlError.unsupported("CREATE TABLE LIKE a hybrid table");
      }
      return publish(create, model.declaration(), table -> copyOptions(model, table));
    }
    Query template = ((TableChange.CreateFromTemplate) creation).template();
    List<DeclaredColumn> columns = Template.columns(template, context);
    return publish(
        create, new Table.Declaration(columns, create.declaration().evolves()), table -> {});
  }

  private void copyOptions(Table model, Table table) {
    catalog.tables().setFileFormat(table, model.fileFormat());
    catalog.tables().setComments(table, catalog.tables().comments(model));
    catalog.columnTypes().change(table, given -> ColumnTypes.Given.of(model));
  }

  private String publish(
      Statement.CreateTable create, Table.Declaration declaration, Consumer<Table> fill) {
    String keyNote =
        new ClusteringCommands(environment).check(create.table(), declaration, create.clusterBy());
    Table staged = catalog.alterations().stage(create.table(), declaration);
    try {
      fill.accept(staged);
      new TableCommands(environment).configure(staged, create);
      catalog.alterations().publish(staged, create.ifExists() == Statement.IfExists.REPLACE);
      return keyNote;
    } catch (RuntimeException e) {
      catalog.alterations().discard(staged);
      throw e;
    }
  }

  private String alter(TableChange.Alter alter) {
    if (alter.ifExists() && catalog.tables().find(alter.table()).isEmpty()) {
      return "Table " + alter.table() + " does not exist.";
    }
    Table table = environment.lookup().find(alter.table());
    TableChange.Alteration alteration = alter.alteration();
    if (alteration instanceof TableChange.Rename rename) {
      catalog.alterations().rename(table, rename.to());
    } else if (alteration instanceof TableChange.Swap swap) {
      catalog.alterations().swap(table, environment.lookup().find(swap.other()));
    } else if (table.isHybrid()) {
      throw SqlError.unsupported("This form of ALTER TABLE on a hybrid table");
    } else if (alteration instanceof TableChange.SetExpiry expiry) {
      RowExpiry checked = ExpiryRules.of(expiry, context.snapshot(alter.table()));
      catalog.alterations().setExpiry(table, Optional.of(checked));
    } else if (alteration instanceof TableChange.UnsetExpiry) {
      catalog.alterations().setExpiry(table, Optional.empty());
    } else {
      rewriteColumns(table, alteration);
    }
    return "Table " + alter.table() + " altered.";
  }

  private void rewriteColumns(Table table, TableChange.Alteration alteration) {
    try (TableEdit edit = loader.editor().change(table, context::check)) {
      context.endTimeLimit();
      ColumnRewrite rewrite = new ColumnRewrite(context.snapshot(table.name()));
      if (alteration instanceof TableChange.RenameColumn rename) {
        rewrite.rename(rename.column(), rename.to());
      } else if (alteration instanceof TableChange.DropColumns drop) {
        drop.columns().forEach(column -> rewrite.drop(column, drop.ifExists()));
      }
      rewrite.paths().stream()
          .filter(path -> path.depth() == 1)
          .forEach(
              path -> new ClusteringCommands(environment).requireOutsideKey(table, path.lastKey()));
      Optional<KeyPath> timed = catalog.alterations().expiry(table).flatMap(RowExpiry::column);
      if (!timed.flatMap(rewrite::moved).equals(timed)) {
        throw SqlError.invalid(
            "The table's rows expire by " + timed.orElseThrow() + "; UNSET ROW EXPIRY first");
      }
      rewrite.apply(edit, () -> catalog.tables().snapshot(table));
      Comments comments = catalog.tables().comments(table);
      if (!rewrite.moved(comments).equals(comments)) {
        catalog.tables().setComments(table, rewrite.moved(comments));
      }
    }
  }
}
