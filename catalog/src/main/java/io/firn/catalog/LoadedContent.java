package io.firn.catalog;

import java.util.OptionalLong;

/**
 * The content of a file as one load found it, in terms of its well-formed records.
 *
 * @param continuesLoadId the load that took the first records, if the file had only grown since
 * @param layout where in the file the records were found
 * @param records how many there were from the start of the file
 * @param fingerprint a hash of all of them, in order
 * @param firstRecordHash rules out most other content cheaply
 */
public record LoadedContent(
    long loadId,
    OptionalLong continuesLoadId,
    String layout,
    long records,
    long fingerprint,
    long firstRecordHash) {}
