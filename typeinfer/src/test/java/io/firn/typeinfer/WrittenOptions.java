package io.firn.typeinfer;

import com.google.common.base.Splitter;
import io.firn.core.LoadOptions;
import java.util.List;

/** Load options as test tables write them: {@code A=1 B=2}. */
public final class WrittenOptions {
  private WrittenOptions() {}

  public static LoadOptions options(String written) {
    return LoadOptions.parse(
        List.of(Splitter.on(' ').omitEmptyStrings().withKeyValueSeparator('=').split(written)));
  }
}
