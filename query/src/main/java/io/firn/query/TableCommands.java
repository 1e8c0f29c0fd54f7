package io.firn.query;

import io.firn.catalog.Comments;
import io.firn.catalog.Table;
import io.firn.catalog.Tables;
import io.firn.core.ErrorCode;
import io.firn.core.FirnException;
import io.firn.core.TableName;
import io.firn.query.exec.Answer;
import io.firn.query.load.Loader;
import io.firn.query.pin.ColumnChanges;
import io.firn.query.show.Explanation;
import io.firn.query.show.PartitionExplanation;
import io.firn.query.show.TableDescription;
import io.firn.query.show.TableListing;
import io.firn.query.sql.External;
import io.firn.query.sql.SqlError;
import io.firn.query.sql.Statement;
import io.firn.query.system.InformationView;
import java.util.function.Supplier;

/** The statements about tables, which are answered without the executor. */
final class TableCommands {
  private final Tables tables;

  private final Supplier<Loader> loader;

  private final StatementEnvironment environment;
  private final Lookup lookup;

  TableCommands(StatementEnvironment environment) {
    this.environment = environment;
    this.lookup = environment.lookup();
    this.tables = environment.services().catalog().tables();
    this.loader = environment.services().loader();
  }

  Answer run(Statement.OnTables statement) {
    if (statement instanceof Statement.Explain explain) {
      return Explanation.of(environment.planner().rehearse(explain.select()).reports());
    }
    if (statement instanceof Statement.ExplainPartitions explain) {
      return PartitionExplanation.of(
          environment.planner().rehearse(explain.select()).fates(), explain.along());
    }
    if (statement instanceof Statement.DescribeTable describe) {
      return describe(describe.table());
    }
    if (statement instanceof Statement.ShowTables show) {
      return new TableListing(environment.services().catalog(), environment.services().caller())
          .show(show);
    }
    String status = change(statement);
    loader.get().definitionsChanged();
    return Answer.status(status);
  }

  private Answer describe(TableName name) {
    if (new ExternalLookup(environment.services()).has(name)) {
      return new ExternalCommands(environment).run(new External.Describe(name));
    }
    if (lookup.view(name).isPresent() || InformationView.named(name).isPresent()) {
      return new ViewCommands(environment).describe(name);
    }
    return Lookup.systemTable(name)
        .map(TableDescription::of)
        .orElseGet(() -> TableDescription.of(lookup.snapshot(name)));
  }

  private String change(Statement.OnTables statement) {
    if (statement instanceof Statement.CreateTable create) {
      return create(create);
    }
    if (statement instanceof Statement.AlterClustering alter) {
      return new ClusteringCommands(environment)
          .alter(alter.table(), alter.ifExists(), alter.change());
    }
    if (statement instanceof Statement.DropTable drop) {
      return drop(drop.table(), drop.ifExists());
    }
    if (statement instanceof Statement.AlterColumns alter) {
      return alterColumns(alter);
    }
    return alter((Statement.AlterTable) statement);
  }

  private String alterColumns(Statement.AlterColumns alter) {
    if (alter.ifExists() && tables.find(alter.table()).isEmpty()) {
      return "Table " + alter.table() + " does not exist.";
    }
    ColumnChanges.apply(
        environment.services().catalog().columnTypes(),
        lookup.snapshot(alter.table()),
        alter.changes());
    return "Table " + alter.table() + " altered.";
  }

  private String create(Statement.CreateTable create) {
    String keyNote =
        new ClusteringCommands(environment)
            .check(create.table(), create.declaration(), create.clusterBy());
    return creating(
        create,
        () -> {
          configure(
              create.ifExists() == Statement.IfExists.REPLACE
                  ? tables.replace(create.table(), create.declaration())
                  : tables.create(create.table(), create.declaration()),
              create);
          return keyNote;
        });
  }

  /** The answer to a CREATE TABLE of any kind. {@code work} returns what to add to it. */
  static String creating(Statement.CreateTable create, Supplier<String> work) {
    try {
      return "Table " + create.table() + " created." + create.properties().note() + work.get();
    } catch (FirnException e) {
      if (e.code() == ErrorCode.TABLE_EXISTS && create.ifExists() == Statement.IfExists.KEEP) {
        return "Table " + create.table() + " already exists.";
      }
      throw e;
    }
  }

  /** Gives a new table the options of its statement. */
  void configure(Table created, Statement.CreateTable create) {
    RecallCommands.setRetention(environment.services().catalog(), created, create.properties());
    new ClusteringCommands(environment).declare(created, create.clusterBy());
    if (!create.comments().equals(Comments.NONE)) {
      tables.setComments(created, create.comments());
    }
  }

  private String alter(Statement.AlterTable alter) {
    if (alter.ifExists() && tables.find(alter.table()).isEmpty()) {
      return "Table " + alter.table() + " does not exist.";
    }
    Table table = lookup.find(alter.table());
    if (!table.declaration().columns().isEmpty()) {
      alter.evolves().ifPresent(evolves -> tables.setEvolves(table, evolves));
    } else if (!alter.evolves().orElse(true)) {
      throw SqlError.invalid(
          "Table " + table.name() + " has no declared columns, so it always takes new keys");
    }
    alter.fileFormat().ifPresent(format -> tables.setFileFormat(table, format));
    RecallCommands.setRetention(environment.services().catalog(), table, alter.properties());
    if (alter.properties().comment().isPresent()) {
      tables.setComments(table, tables.comments(table).withOwn(alter.properties().storedComment()));
    }
    return "Table " + alter.table() + " altered." + alter.properties().note();
  }

  private String drop(TableName name, boolean ifExists) {
    if (Lookup.systemTable(name).isPresent() || InformationView.named(name).isPresent()) {
      throw SqlError.invalid("A system table cannot be dropped");
    }
    if (tables.drop(name)) {
      return "Table " + name + " dropped.";
    }
    if (!ifExists
        || lookup.view(name).isPresent()
        || new ExternalLookup(environment.services()).has(name)) {
      throw lookup.unknownTable(name);
    }
    return "Table " + name + " does not exist.";
  }
}
