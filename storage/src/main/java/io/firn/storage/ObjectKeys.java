package io.firn.storage;

import java.util.regex.Pattern;

/** The keys that every store accepts: they cannot leave a folder, and need no escaping. */
final class ObjectKeys {
  private static final Pattern KEY = Pattern.compile("[\\w=-][\\w.=-]*+(?:/[\\w=-][\\w.=-]*+)*+");

  private ObjectKeys() {}

  static boolean isKey(String text) {
    return KEY.matcher(text).matches();
  }

  static String checked(String key) {
    if (!isKey(key)) {
      throw new IllegalArgumentException("Not an object key: '" + key + "'");
    }
    return key;
  }
}
