package io.firn.pipes;

import io.firn.catalog.Definition;
import io.firn.ingest.Destination;

/**
 * A pipe with everything that it names looked up. When any of it changes, the pipe is restarted.
 */
public record ResolvedPipe(Definition.Pipe pipe, Definition.Stage stage, Destination destination) {}
