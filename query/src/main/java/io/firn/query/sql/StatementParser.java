package io.firn.query.sql;

import io.firn.core.ErrorCode;
import io.firn.core.TableName;
import io.firn.query.sql.Statement.IfExists;
import io.firn.query.sql.Token.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads one statement. */
public final class StatementParser {
  private static final Set<String> OTHER_STATEMENTS =
      Set.of(
          "INSERT",
          "UPDATE",
          "DELETE",
          "MERGE",
          "TRUNCATE",
          "COPY",
          "UNDROP",
          "USE",
          "SET",
          "UNSET",
          "GRANT",
          "REVOKE",
          "BEGIN",
          "COMMIT",
          "ROLLBACK",
          "CALL",
          "LIST",
          "PUT",
          "GET");

  private final Tokens tokens;

  private StatementParser(String sql) {
    this.tokens = new Tokens(sql);
  }

  /** Fails with {@link SqlError}. */
  public static Statement parse(String sql) {
    StatementParser parser = new StatementParser(sql);
    Tokens tokens = parser.tokens;
    Statement statement = parser.statement();
    boolean ended = tokens.accept(";");
    if (tokens.peek().kind() != Kind.END) {
      throw tokens.expected(ended ? "one statement only" : "the end of the statement");
    }
    return statement;
  }

  /** Reads a path as it is written after a colon; empty if the text is none. */
  public static Optional<List<Expr.Literal>> path(String text) {
    try {
      Tokens tokens = new Tokens((text.startsWith("[") ? "v" : "v:") + text);
      if (new ExprParser(tokens, new QueryParser(tokens)).expression() instanceof Expr.Access access
          && tokens.peek().kind() == Kind.END
          && access.base() instanceof Expr.Name
          && access.steps().stream().allMatch(Expr.Literal.class::isInstance)) {
        return Optional.of(access.steps().stream().map(Expr.Literal.class::cast).toList());
      }
      return Optional.empty();
    } catch (SqlError e) {
      return Optional.empty();
    }
  }

  /** Reads the name of a table, stage or pipe that was given as text; empty if it is none. */
  public static Optional<TableName> objectName(String text) {
    try {
      Tokens tokens = new Tokens(text);
      List<Identifier> parts = tokens.dottedName();
      return tokens.peek().kind() == Kind.END
          ? Optional.of(Identifier.tableName(parts))
          : Optional.empty();
    } catch (SqlError e) {
      return Optional.empty();
    }
  }

  private Statement statement() {
    if (tokens.accept("EXPLAIN")) {
      return new Statement.Explain(select());
    }
    if (tokens.accept("DESCRIBE") || tokens.accept("DESC")) {
      tokens.accept("TABLE");
      return new Statement.DescribeTable(tableName());
    }
    if (tokens.accept("SHOW")) {
      tokens.expect("TABLES");
      return new Statement.ShowTables(tokens.after("LIKE", this::string));
    }
    if (tokens.accept("CREATE")) {
      return createTable();
    }
    if (tokens.accept("DROP")) {
      tokens.expect("TABLE");
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return new Statement.DropTable(tableName(), ifExists);
    }
    if (tokens.accept("ALTER")) {
      return alterTable();
    }
    if (OTHER_STATEMENTS.contains(tokens.peek().keyword())) {
      throw SqlError.unsupported(tokens.peek().keyword()).at(tokens.offset());
    }
    return select();
  }

  private Statement.Select select() {
    return new Statement.Select(new QueryParser(tokens).query(), tokens.parameterCount());
  }

  private Statement createTable() {
    IfExists ifExists = tokens.accept("OR", "REPLACE") ? IfExists.REPLACE : IfExists.FAIL;
    tokens.expect("TABLE");
    if (ifExists == IfExists.FAIL && tokens.accept("IF", "NOT", "EXISTS")) {
      ifExists = IfExists.KEEP;
    }
    TableName table = tableName();
    if (tokens.sees("(") || tokens.sees("AS")) {
      throw new SqlError(
          ErrorCode.NOT_SUPPORTED,
          "Declared columns are not supported; write CREATE TABLE "
              + table
              + " and they are inferred from the data",
          tokens.offset());
    }
    return new Statement.CreateTable(table, ifExists);
  }

  private Statement alterTable() {
    tokens.expect("TABLE");
    TableName table = tableName();
    tokens.expect("SET", "FILE_FORMAT", "=", "(");
    Map<String, String> options = new LinkedHashMap<>();
    while (!tokens.accept(")")) {
      String name = tokens.name().text().toUpperCase(Locale.ROOT);
      tokens.expect("=");
      options.put(name, tokens.peek().isName() ? tokens.name().text() : string());
      tokens.accept(",");
    }
    return new Statement.SetFileFormat(table, options);
  }

  private TableName tableName() {
    return Identifier.tableName(tokens.dottedName());
  }

  private String string() {
    if (tokens.peek().kind() != Kind.STRING) {
      throw tokens.expected("a string");
    }
    return tokens.next().text();
  }
}
