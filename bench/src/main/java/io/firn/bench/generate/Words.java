package io.firn.bench.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Text made of invented words whose frequencies follow Zipf's law. */
final class Words {
  private static final int VOCABULARY_SIZE = 32_767;
  private static final List<String> VOCABULARY = vocabulary();
  private static final List<byte[]> ENCODED = encode(VOCABULARY);

  /** As they stand inside a JSON string: some clients escape what others send as UTF-8. */
  private static final List<byte[]> DECORATIONS =
      encode(
          List.of(
              "😂",
              "\\n",
              "❤️",
              "\\\"so\\\"",
              "🔥",
              "\\n\\n",
              "café",
              "\\ud83d\\ude2d",
              "it’s",
              "https:\\/\\/example.com\\/p",
              "日本語",
              "👍🏽",
              "\\u00e9t\\u00e9",
              "привет",
              "&amp;",
              "¯\\\\_(ツ)_\\/¯",
              "🇧🇷",
              "ありがとう",
              "\\t",
              "größer",
              "مرحبا",
              "\\u2026",
              "안녕",
              "🎉🎉"));

  private static final int LONGEST =
      Stream.concat(ENCODED.stream(), DECORATIONS.stream())
          .mapToInt(word -> word.length)
          .max()
          .orElseThrow();

  private Words() {}

  static Value word() {
    return text(1, 1, 0);
  }

  /** A rare word between a prefix and a suffix: a login, an address or a link. */
  static Value name(String prefix, String suffix) {
    return (draw, json) ->
        json.writeString(prefix + VOCABULARY.get(draw.random().nextInt(VOCABULARY_SIZE)) + suffix);
  }

  static Value sentence(int least, int most) {
    return text(least, most, 0);
  }

  /** The given percentage of the words are emoji, escapes or in other scripts. */
  static Value text(int least, int most, int percentDecorated) {
    return (draw, json) -> {
      int words = draw.random().nextInt(least, most + 1);
      ByteBuffer text = ByteBuffer.allocate(words * (LONGEST + 1));
      for (int i = 0; i < words; i++) {
        List<byte[]> source = draw.chance(percentDecorated) ? DECORATIONS : ENCODED;
        text.put(source.get(draw.rank(source.size()))).put((byte) ' ');
      }
      json.writeRawUTF8String(text.array(), 0, text.position() - 1);
    };
  }

  /** Common words are the short ones. */
  private static List<String> vocabulary() {
    Splitter bars = Splitter.on('|');
    List<String> onsets = bars.splitToList("t|s|m|r|l|n|d|b|k|p|f|v|g|h|w|th|st|ch|br|pl|");
    List<String> rimes = bars.splitToList("a|e|i|o|u|an|er|in|on|el|or|ea|ou|is|et|y");
    SplittableRandom random = new SplittableRandom(0);
    Set<String> words = new LinkedHashSet<>();
    while (words.size() < VOCABULARY_SIZE) {
      int syllables = words.size() < 100 ? 1 : words.size() < 8000 ? 2 : 3;
      StringBuilder word = new StringBuilder();
      for (int i = 0; i < syllables; i++) {
        word.append(onsets.get(random.nextInt(onsets.size())));
        word.append(rimes.get(random.nextInt(rimes.size())));
      }
      words.add(word.toString());
    }
    return List.copyOf(words);
  }

  private static List<byte[]> encode(List<String> words) {
    return words.stream().map(word -> word.getBytes(UTF_8)).toList();
  }
}
