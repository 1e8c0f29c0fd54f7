package io.firn.query.show;

import static io.firn.query.exec.Answer.flag;
import static io.firn.query.exec.Answer.text;
import static io.firn.query.exec.Answer.time;

import io.firn.catalog.Definition;
import io.firn.catalog.Definitions;
import io.firn.core.TableName;
import io.firn.query.exec.Answer;
import io.firn.query.exec.ResultColumn;
import io.firn.query.exec.RowSource;
import io.firn.query.sql.DefinitionKind;
import io.firn.query.sql.Listing;
import io.firn.query.sql.Option;
import io.firn.query.sql.Redaction;
import io.firn.query.system.Inventory;
import io.firn.query.value.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** SHOW and DESCRIBE for stages, file formats and pipes. Of a secret, only the name is shown. */
public final class DefinitionListings {
  private final Inventory inventory;

  public DefinitionListings(Inventory inventory) {
    this.inventory = inventory;
  }

  public Answer show(DefinitionKind kind, Listing listing) {
    return rows(
        kind,
        listing.objects(inventory.definitions(kind.type()), stored -> stored.definition().name()));
  }

  public Answer describe(Definitions.Stored<?> stored) {
    if (stored.definition() instanceof Definition.Pipe) {
      return rows(DefinitionKind.PIPE, List.of(stored));
    }
    if (stored.definition() instanceof Definition.FileFormat format) {
      return new Answer(
          List.of(text("property"), text("property_value")),
          sink -> new TreeMap<>(format.options()).forEach((name, value) -> sink.row(name, value)));
    }
    Definition.Stage stage = (Definition.Stage) stored.definition();
    return new Answer(
        List.of(text("parent_property"), text("property"), text("property_value")),
        sink -> {
          sink.row("STAGE_LOCATION", "URL", stage.url());
          properties("STAGE_OPTIONS", stage.options(), sink);
          properties("STAGE_PROPERTIES", stage.properties(), sink);
          new TreeSet<>(stage.credentials().keySet())
              .forEach(name -> sink.row("STAGE_CREDENTIALS", name, Redaction.HIDDEN));
          stage
              .format()
              .named()
              .ifPresent(name -> sink.row("STAGE_FILE_FORMAT", "FORMAT_NAME", name.toString()));
          properties("STAGE_FILE_FORMAT", stage.format().options(), sink);
        });
  }

  private static void properties(String parent, Map<String, String> values, RowSource.Sink sink) {
    new TreeMap<>(values).forEach((name, value) -> sink.row(parent, name, value));
  }

  private static Answer rows(DefinitionKind kind, List<? extends Definitions.Stored<?>> listed) {
    List<ResultColumn> columns =
        new ArrayList<>(List.of(text("name"), text("database_name"), text("schema_name")));
    columns.addAll(
        switch (kind) {
          case STAGE ->
              List.of(
                  text("url"),
                  flag("has_credentials"),
                  text("region"),
                  text("endpoint"),
                  text("comment"));
          case FILE_FORMAT -> List.of(text("type"), text("format_options"));
          case PIPE ->
              List.of(
                  text("definition"),
                  flag("auto_ingest"),
                  flag("paused"),
                  text("options"),
                  text("comment"));
        });
    columns.add(time("created_on"));
    return new Answer(columns, sink -> listed.forEach(stored -> row(stored, sink)));
  }

  private static void row(Definitions.Stored<?> stored, RowSource.Sink sink) {
    TableName name = stored.definition().name();
    if (stored.definition() instanceof Definition.Stage stage) {
      sink.row(
          name.table(),
          name.database(),
          name.schema(),
          stage.url(),
          !stage.credentials().isEmpty(),
          stage.options().get("REGION"),
          stage.options().get("ENDPOINT"),
          stage.options().get(Option.COMMENT),
          stored.createdAt());
    } else if (stored.definition() instanceof Definition.FileFormat format) {
      String type = format.options().get("TYPE");
      sink.row(
          name.table(),
          name.database(),
          name.schema(),
          type == null ? null : type.toUpperCase(Locale.ROOT),
          json(format.options()),
          stored.createdAt());
    } else if (stored.definition() instanceof Definition.Pipe pipe) {
      sink.row(
          name.table(),
          name.database(),
          name.schema(),
          pipe.text(),
          pipe.autoIngest(),
          pipe.paused(),
          json(pipe.options()),
          pipe.options().get(Option.COMMENT),
          stored.createdAt());
    }
  }

  private static String json(Map<String, String> options) {
    return new TreeMap<>(options)
        .entrySet().stream()
            .filter(option -> !option.getKey().equals(Option.COMMENT))
            .map(
                option -> JsonText.quote(option.getKey()) + ":" + JsonText.quote(option.getValue()))
            .collect(Collectors.joining(",", "{", "}"));
  }
}
