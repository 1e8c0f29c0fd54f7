package io.firn.catalog;

import io.firn.core.Reject;
import java.util.List;

/** A load's rejects: the first ones for the catalog, and objects that hold the rest. */
public record RejectSet(List<Reject> inline, List<String> objectKeys) {
  public static final RejectSet NONE = new RejectSet(List.of(), List.of());

  public RejectSet {
    inline = List.copyOf(inline);
    objectKeys = List.copyOf(objectKeys);
  }
}
