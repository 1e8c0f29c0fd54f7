package io.firn.query.shape;

import io.firn.core.RowShaper;
import java.util.function.Supplier;

/** A record cannot become a row. Any number of records may, so it has no stack trace. */
final class Unfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String reason;

  Unfit(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  /** The row, or why there is none. */
  static RowShaper.Shaped orRow(Supplier<RowShaper.Row> row) {
    try {
      return row.get();
    } catch (Unfit unfit) {
      return new RowShaper.Failed(unfit.reason);
    }
  }
}
