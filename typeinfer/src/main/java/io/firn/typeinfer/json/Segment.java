package io.firn.typeinfer.json;

import java.nio.ByteBuffer;

/**
 * Whole records of an input, which can be scanned without the segments around them.
 *
 * @param text UTF-8 from position 0 to the limit
 * @param startsInArray whether the first record is an element of the layout's array
 */
public record Segment(
    ByteBuffer text, TextPosition start, Layout layout, boolean startsInArray, boolean last) {
  public int length() {
    return text.limit();
  }
}
