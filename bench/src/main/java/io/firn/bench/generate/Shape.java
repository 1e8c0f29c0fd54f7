package io.firn.bench.generate;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A JSON object with keys in a fixed order. Each method returns a longer copy. */
final class Shape implements Value {
  private record Member(SerializedString key, int percent, Value value) {}

  private final List<Member> members;

  private Shape(List<Member> members) {
    this.members = members;
  }

  static Shape object() {
    return new Shape(List.of());
  }

  Shape with(String key, Value value) {
    return maybe(100, key, value);
  }

  /** Adds a key that the given percentage of objects have. */
  Shape maybe(int percent, String key, Value value) {
    List<Member> longer = new ArrayList<>(members);
    longer.add(new Member(new SerializedString(key), percent, value));
    return new Shape(longer);
  }

  @Override
  public void write(Draw draw, JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (Member member : members) {
      if (member.percent() == 100 || draw.chance(member.percent())) {
        json.writeFieldName(member.key());
        member.value().write(draw, json);
      }
    }
    json.writeEndObject();
  }
}
