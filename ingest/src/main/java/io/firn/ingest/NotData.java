package io.firn.ingest;

import java.util.regex.Pattern;

/** Hidden files, markers of other tools, and names under which files are written to be renamed. */
public final class NotData {
  private static final Pattern NAMES =
      Pattern.compile(
          "(?is)\\..*|_SUCCESS|_temporary|_(started|committed)_\\d+|__MACOSX|thumbs\\.db|desktop\\.ini"
              + "|.*(~|_\\$folder\\$|\\.(tmp|temp|swp|part|partial|filepart|crdownload|_COPYING_))");

  private NotData() {}

  /** Whether a file or folder of this name is passed over. */
  public static boolean matches(String name) {
    return NAMES.matcher(name).matches();
  }
}
