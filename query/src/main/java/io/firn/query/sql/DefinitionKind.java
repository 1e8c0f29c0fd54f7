package io.firn.query.sql;

import io.firn.catalog.Definition;
import java.util.stream.Stream;

/** The kinds of {@link Definition}, as statements name them. */
public enum DefinitionKind {
  STAGE("Stage", Definition.Stage.class),
  FILE_FORMAT("File format", Definition.FileFormat.class),
  PIPE("Pipe", Definition.Pipe.class);

  private final String label;
  private final Class<? extends Definition> type;

  DefinitionKind(String label, Class<? extends Definition> type) {
    this.label = label;
    this.type = type;
  }

  public static DefinitionKind of(Definition definition) {
    return Stream.of(values())
        .filter(kind -> kind.type.isInstance(definition))
        .findAny()
        .orElseThrow();
  }

  /** For the start of a sentence. */
  public String label() {
    return label;
  }

  public Class<? extends Definition> type() {
    return type;
  }
}
