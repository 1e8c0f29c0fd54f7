package io.firn.typeinfer;

import io.firn.core.ValueType;
import io.firn.typeinfer.csv.FlatRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Does for a {@link FlatRecord} what a {@link JsonWalker} would for its JSON. */
final class FlatWalker {
  private final PathTree tree;
  private final ScalarTyper typer;
  private @Nullable FlatRecord known;
  private PathNode @Nullable [] knownNodes;

  FlatWalker(PathTree tree) {
    this.tree = tree;
    this.typer = new ScalarTyper(tree);
  }

  /** False, with nothing done, if the record is too wide. */
  boolean walk(FlatRecord record, int row) {
    if (!record.equals(known)) {
      known = record;
      knownNodes = nodes(record.names());
    }
    PathNode[] nodes = knownNodes;
    if (nodes == null) {
      return false;
    }
    if (tree.root.typed) {
      typer.marker(tree.root, ValueType.OBJECT, row);
    }
    for (int i = 0; i < nodes.length; i++) {
      PathNode node = nodes[i];
      if (node.typed) {
        value(record.value(i), node, row);
      } else if (node.refusal != null) {
        tree.root.markUntypedKey(node.refusal, row);
      }
    }
    return true;
  }

  private PathNode @Nullable [] nodes(List<String> keys) {
    PathNode[] nodes = new PathNode[keys.size()];
    for (int i = 0; i < nodes.length; i++) {
      PathNode node = tree.child(tree.root, keys.get(i));
      if (node == null) {
        return null;
      }
      nodes[i] = node;
    }
    return nodes;
  }

  private void value(FlatRecord.Value value, PathNode node, int row) {
    FlatRecord.Form form = value.form();
    if (form == FlatRecord.Form.STRING) {
      typer.string(node, row, value.text(), value.start(), value.end());
    } else if (form == FlatRecord.Form.NULL) {
      typer.marker(node, ValueType.NULL, row);
    } else if (form == FlatRecord.Form.BOOLEAN) {
      typer.bool(node, row, value.text()[value.start()] == 't');
    } else {
      typer.number(node, row, value.number(), value.text(), value.start(), value.end());
    }
  }
}
