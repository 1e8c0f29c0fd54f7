package io.firn.bench.generate;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** Writes one random JSON value. A data set is a tree of these. */
@FunctionalInterface
interface Value {
  void write(Draw draw, JsonGenerator json) throws IOException;
}
