package io.firn.core;

/** The version of the micropartition layout, stamped in every file and recorded in the catalog. */
public final class FormatVersion {
  public static final int CURRENT = 1;

  /** The key in a Parquet footer's key-value metadata. */
  public static final String FOOTER_KEY = "firn.format";

  private FormatVersion() {}
}
