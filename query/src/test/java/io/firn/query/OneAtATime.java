package io.firn.query;

import com.google.common.reflect.Reflection;
import io.firn.storage.TableStore;
import java.lang.reflect.InvocationTargetException;
import java.util.List;

/** Makes every scan of a store run in waves of one partition, however small the table is. */
final class OneAtATime {
  private OneAtATime() {}

  static TableStore of(TableStore store) {
    return Reflection.newProxy(
        TableStore.class,
        (self, method, arguments) -> {
          if (arguments != null && arguments[0] instanceof List<?> needs) {
            int room = method.getName().equals("pinAtLeastOne") ? 1 : 0;
            arguments[0] = needs.subList(0, Math.min(room, needs.size()));
          }
          try {
            return method.invoke(store, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }
}
