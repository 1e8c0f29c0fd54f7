package io.firn.query.sql;

import io.firn.catalog.Table;
import io.firn.core.DeclaredColumn;
import io.firn.core.ErrorCode;
import io.firn.core.TableName;
import io.firn.query.sql.Token.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads what follows the name in CREATE TABLE and ALTER TABLE. */
final class TableParser {
  private static final String EVOLUTION = "ENABLE_SCHEMA_EVOLUTION";
  private static final Set<String> OTHER_CLAUSES =
      Set.of(
          "DEFAULT",
          "PRIMARY",
          "UNIQUE",
          "REFERENCES",
          "AUTOINCREMENT",
          "IDENTITY",
          "COLLATE",
          "CHECK");

  private final Tokens tokens;

  TableParser(Tokens tokens) {
    this.tokens = tokens;
  }

  Table.Declaration declaration() {
    Set<String> names = new HashSet<>();
    List<DeclaredColumn> columns =
        tokens.sees("(")
            ? tokens.parenthesized(() -> tokens.commaList(() -> column(names)))
            : List.of();
    if (tokens.sees("AS")
        || tokens.sees("LIKE")
        || tokens.sees("CLONE")
        || tokens.sees("CLUSTER")
        || tokens.sees("USING")) {
      throw SqlError.unsupported("CREATE TABLE ... " + tokens.peek().keyword()).at(tokens.offset());
    }
    boolean evolves = false;
    for (Option option : new OptionParser(tokens).options()) {
      if (!option.name().equals(EVOLUTION)) {
        throw option.invalid("Unknown option; the only one here is " + EVOLUTION);
      }
      evolves = option.flag();
    }
    // An inferred table always takes new keys.
    return columns.isEmpty() ? Table.Declaration.INFERRED : new Table.Declaration(columns, evolves);
  }

  Statement alter(TableName table, boolean ifExists) {
    Optional<Map<String, String>> fileFormat = Optional.empty();
    Optional<Boolean> evolves = Optional.empty();
    for (Option option : new OptionParser(tokens).changes()) {
      switch (option.name()) {
        case "FILE_FORMAT" -> {
          Map<String, String> format = new TreeMap<>();
          option.group().forEach(inner -> DefinitionOptions.loadOption(inner, format));
          fileFormat = Optional.of(format);
        }
        case EVOLUTION -> evolves = Optional.of(option.flag());
        default -> throw option.unknown("FILE_FORMAT and " + EVOLUTION);
      }
    }
    return new Statement.AlterTable(table, ifExists, fileFormat, evolves);
  }

  private DeclaredColumn column(Set<String> earlier) {
    Identifier name = tokens.name();
    String folded = name.text().toUpperCase(Locale.ROOT);
    if (folded.isEmpty() || folded.equals("_RAW") || folded.startsWith("METADATA$")) {
      throw new SqlError(
          ErrorCode.INVALID_NAME,
          "A column's name cannot be empty, be _raw or start with METADATA$",
          name.at());
    }
    if (!earlier.add(folded)) {
      throw new SqlError(
          ErrorCode.INVALID_NAME, "Column " + name.text() + " is declared twice", name.at());
    }
    String type = type();
    boolean nullable = !tokens.accept("NOT", "NULL");
    if (nullable) {
      tokens.accept("NULL");
    }
    if (OTHER_CLAUSES.contains(tokens.peek().keyword())) {
      throw SqlError.unsupported(tokens.peek().keyword() + " on a column").at(tokens.offset());
    }
    return new DeclaredColumn(name.text(), type, nullable);
  }

  private String type() {
    int at = tokens.offset();
    if (tokens.peek().kind() != Kind.WORD) {
      throw tokens.expected("a type");
    }
    String name = tokens.next().keyword();
    if (name.equals("DOUBLE")) {
      tokens.accept("PRECISION");
    }
    List<Integer> sizes =
        tokens.sees("(")
            ? tokens.enclosedList("(", () -> (int) tokens.wholeNumber(Integer.MAX_VALUE), ")")
            : List.of();
    if (name.equals("TIMESTAMP") && !tokens.accept("WITHOUT", "TIME", "ZONE")) {
      name = tokens.accept("WITH", "TIME", "ZONE") ? "TIMESTAMP_TZ" : name;
    }
    try {
      return TypeNames.isContainer(name) ? name : TypeNames.target(name, sizes).label();
    } catch (SqlError e) {
      throw e.at(at);
    }
  }
}
