package io.firn.query.plan;

import io.firn.query.plan.Bound.Call;
import io.firn.query.plan.Bound.Constant;
import io.firn.query.value.JsonText;
import io.firn.query.value.SqlType;
import java.util.List;
import java.util.Optional;

/** Expressions that follow constant keys and indexes into JSON text. */
public final class JsonPaths {
  private static final String GET = "firn_get({0}, {1})";

  private JsonPaths() {}

  public static Bound get(Bound variant, List<JsonText.Step> steps) {
    return Bound.scalar(SqlType.VARIANT, GET, variant, Constant.of(JsonText.encode(steps)));
  }

  /** What the call follows from its first argument, if it is such an expression. */
  static Optional<List<JsonText.Step>> steps(Call call) {
    return call.template().equals(GET)
        ? Constant.textOf(call.arguments().get(1)).map(JsonText::decode)
        : Optional.empty();
  }
}
