package io.firn.typeinfer;

import io.firn.core.KeyPath;
import io.firn.core.ValueType;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A path of the table. Batches read the tree freely; only its {@link PathRegistry} changes it. */
final class KnownPath {
  final @Nullable KnownPath parent;
  final KeyPath path;

  /** The registry's count of paths when this one was added. */
  final int sequence;

  final Map<String, KnownPath> children = new ConcurrentHashMap<>();
  final Map<ValueType, Integer> fieldIds = new EnumMap<>(ValueType.class);
  int descendants;

  /** See {@link Trait#FULL}. */
  volatile boolean full;

  KnownPath(@Nullable KnownPath parent, KeyPath path, int sequence) {
    this.parent = parent;
    this.path = path;
    this.sequence = sequence;
  }

  KnownPath addChild(String key, int childSequence) {
    KnownPath child = new KnownPath(this, path.child(key), childSequence);
    children.put(key, child);
    for (KnownPath ancestor = this; ancestor != null; ancestor = ancestor.parent) {
      ancestor.descendants++;
    }
    return child;
  }

  /** The top-level key that this path lies under or is. */
  KnownPath topLevel() {
    return parent == null || parent.parent == null ? this : parent.topLevel();
  }
}
