package io.firn.catalog;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those who asked to hear of changes. None of them can fail a change that has been made. */
final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

  private final List<Consumer<Table>> listeners = new CopyOnWriteArrayList<>();

  void add(Consumer<Table> listener) {
    listeners.add(listener);
  }

  void changed(Table table) {
    for (Consumer<Table> listener : listeners) {
      try {
        listener.accept(table);
      } catch (RuntimeException e) {
        LOG.warn("A listener failed on a change to table {}", table.name(), e);
      }
    }
  }
}
