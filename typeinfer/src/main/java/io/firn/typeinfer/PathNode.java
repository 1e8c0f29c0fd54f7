package io.firn.typeinfer;

import static java.util.Objects.requireNonNull;

import io.firn.core.Trait;
import io.firn.core.ValueType;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.json.Expected;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A key as one batch has met it. A typed node collects columns. Any node, also inside arrays, helps
 * to predict the next key and to notice a repeated one.
 */
final class PathNode {
  private static final int TYPES = ValueType.values().length;

  final @Nullable PathNode parent;
  final String key;
  final Expected spelling;
  final int depth;
  final boolean typed;

  /**
   * For an untyped key of a typed object: OPEN if it can never be typed, FULL if there is no room.
   */
  final @Nullable Trait refusal;

  final Map<String, PathNode> children = new HashMap<>();
  private final @Nullable Column[] columns;

  @Nullable KnownPath known;
  int typedChildren;

  /** Stands for the elements of the arrays under this key. */
  @Nullable PathNode element;

  /** The first key of the last object under this key. */
  @Nullable PathNode firstKey;

  /** The key that last followed this one. */
  @Nullable PathNode nextKey;

  /** What stands between a brace or comma and the value: the key, as the input spaces it. */
  Expected lead;

  /** The serial number of the last object that had this key. */
  long lastObject;

  /** Some of the children, by a hash of their spelling, to find them without making a string. */
  private @Nullable PathNode[] recentChildren = new PathNode[1];

  PathNode(@Nullable PathNode parent, String key, boolean typed, @Nullable Trait refusal) {
    this.parent = parent;
    this.key = key;
    this.spelling = Expected.key(key);
    this.lead = spelling;
    this.depth = parent == null ? 0 : parent.depth + 1;
    this.typed = typed;
    this.refusal = refusal;
    this.columns = new Column[typed ? TYPES : 0];
  }

  @SuppressWarnings("EnumOrdinal") // an EnumMap would cost each value a check and a further load
  @Nullable Column column(ValueType type) {
    return columns[type.ordinal()];
  }

  @SuppressWarnings("EnumOrdinal") // as above
  void addColumn(Column column) {
    columns[column.type().ordinal()] = column;
  }

  /** The child whose key is at this place of the text, if it is still remembered. */
  @Nullable PathNode recentChild(int hash, byte[] text, int at, int end) {
    for (int way = 0; way < 2; way++) {
      PathNode child = recentChildren[(hash ^ way) & (recentChildren.length - 1)];
      if (child != null && child.spelling.isAt(text, at, end)) {
        return child;
      }
    }
    return null;
  }

  void rememberChild(int hash, PathNode child) {
    if (recentChildren.length < children.size() * 4) {
      recentChildren = new PathNode[Integer.highestOneBit(children.size()) * 16];
    }
    int slot = hash & (recentChildren.length - 1);
    recentChildren[recentChildren[slot] == null ? slot : slot ^ 1] = child;
  }

  /** The number of rows with a value here. */
  int occurrences() {
    int count = 0;
    for (Column column : columns) {
      count += column == null ? 0 : column.count();
    }
    return count;
  }

  void markUntypedKey(Trait reason, int row) {
    Column object = requireNonNull(column(ValueType.OBJECT));
    object.mark(Trait.OPEN, row);
    object.mark(reason, row);
  }

  /** Whether a key of this object went untyped for lack of room. */
  boolean passedOverKey() {
    Column object = column(ValueType.OBJECT);
    return object != null && object.traits().contains(Trait.FULL);
  }

  boolean hasTypedChild(String childKey) {
    PathNode child = children.get(childKey);
    return child != null && child.typed;
  }
}
