package io.firn.writer;

import com.dynatrace.hash4j.hashing.ByteAccess;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.math.LongMath;
import com.google.common.primitives.Bytes;
import io.firn.core.BloomFilter;
import io.firn.core.Bounds;
import io.firn.core.ValueType;
import io.firn.typeinfer.Batch;
import io.firn.typeinfer.column.BytesColumn;
import io.firn.typeinfer.column.Column;
import io.firn.typeinfer.column.WordColumn;
import java.math.RoundingMode;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.arrow.memory.ArrowBuf;

/** Picks the columns of a row group that look like ids, and builds their Bloom filters. */
final class BloomFilters {
  /** Rounded up to a power of two, this lets through from 1 in 800 to 1 in 25,000 absent values. */
  private static final int LEAST_BITS_PER_VALUE = 16;

  /** Keeps the time and the space of all filters to a small share of a load's. */
  private static final int RAW_BYTES_PER_VALUE = 128;

  private static final int LEAST_BUDGET = 256;
  private static final int LEAST_DISTINCT = 8;

  /** A value that repeats more often than this is likely to be in every partition. */
  private static final int MOST_REPEATS = 16;

  /**
   * Integers that fill more of their range than one in this many are told apart by their bounds.
   */
  private static final int LEAST_SPREAD = 8;

  private static final Hasher64 HASHER = Hashing.xxh64();
  private static final int SAMPLES = 16;
  private static final int LONGEST_ID = 128;
  private static final int SHORTEST_UNNAMED_ID = 8;
  private static final Pattern ID_NAME =
      Pattern.compile("(?i)(id|key|hash|sha\\d*|token|e?mail|ip|number)$");

  private static final ByteAccess<ArrowBuf> ARROW =
      new ByteAccess<>() {
        @Override
        public byte getByte(ArrowBuf bytes, long index) {
          return bytes.getByte(index);
        }

        @Override
        public int getInt(ArrowBuf bytes, long index) {
          return bytes.getInt(index);
        }

        @Override
        public long getLong(ArrowBuf bytes, long index) {
          return bytes.getLong(index);
        }
      };

  private record Candidate(Batch.TypedColumn column, long distinct, boolean named) {}

  /** Nothing in this order varies between row groups, as a partition needs a filter in each. */
  private static final Comparator<Candidate> BEST_FIRST =
      Comparator.comparing((Candidate candidate) -> !candidate.named())
          .thenComparingInt(candidate -> candidate.column().key().path().depth())
          .thenComparingInt(candidate -> candidate.column().fieldId());

  private BloomFilters() {}

  /** The words of each filter, by field id. */
  static Map<Integer, IntBuffer> build(Batch batch, Map<Integer, ColumnSummary> summaries) {
    List<Candidate> candidates = new ArrayList<>();
    for (Batch.TypedColumn column : batch.typed()) {
      ColumnSummary summary = summaries.get(column.fieldId());
      if (summary != null) {
        candidate(column, summary).ifPresent(candidates::add);
      }
    }
    candidates.sort(BEST_FIRST);
    long budget =
        Math.max(Math.max(batch.rows(), LEAST_BUDGET), batch.rawBytes() / RAW_BYTES_PER_VALUE);
    Map<Integer, IntBuffer> filters = new HashMap<>();
    for (Candidate candidate : candidates) {
      Column values = candidate.column().values();
      if (values.count() <= budget) {
        budget -= values.count();
        filters.put(candidate.column().fieldId(), filter(values, candidate.distinct()));
      }
    }
    return filters;
  }

  private static Optional<Candidate> candidate(Batch.TypedColumn column, ColumnSummary summary) {
    Column values = column.values();
    if (values.type() != ValueType.VARCHAR && values.type() != ValueType.BIGINT) {
      return Optional.empty();
    }
    long distinct = summary.distinct().estimate(summary.count());
    List<String> keys = column.key().path().keys();
    if (distinct < LEAST_DISTINCT || distinct * MOST_REPEATS < values.count() || keys.isEmpty()) {
      return Optional.empty();
    }
    boolean named = ID_NAME.matcher(keys.get(keys.size() - 1)).find();
    boolean likeIds =
        summary.bounds() instanceof Bounds.Longs range
            ? spread(range) > (double) distinct * LEAST_SPREAD
                && (named || spread(range) > Integer.MAX_VALUE)
            : areWords((BytesColumn) values, named ? 1 : SHORTEST_UNNAMED_ID);
    return likeIds ? Optional.of(new Candidate(column, distinct, named)) : Optional.empty();
  }

  private static double spread(Bounds.Longs range) {
    return (double) range.max() - range.min();
  }

  /**
   * Whether the texts are short, and most of a sample has no space or slash, as prose and URLs do.
   */
  private static boolean areWords(BytesColumn texts, int shortest) {
    int meanLength = texts.meanLength();
    if (meanLength < shortest || meanLength > LONGEST_ID) {
      return false;
    }
    int others = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      byte[] text = texts.get((int) ((long) sample * texts.count() / SAMPLES), LONGEST_ID);
      others += Bytes.contains(text, (byte) ' ') || Bytes.contains(text, (byte) '/') ? 1 : 0;
    }
    return others <= SAMPLES / 2;
  }

  private static IntBuffer filter(Column values, long distinct) {
    long needed =
        LongMath.divide(
            distinct * LEAST_BITS_PER_VALUE,
            BloomFilter.BLOCK_BYTES * Byte.SIZE,
            RoundingMode.CEILING);
    // Some readers refuse any other size.
    int blocks = Math.toIntExact(LongMath.ceilingPowerOfTwo(needed));
    int[] words = new int[blocks * BloomFilter.BLOCK_WORDS];
    if (values instanceof WordColumn integers) {
      for (int i = 0; i < integers.count(); i++) {
        add(words, blocks, HASHER.hashLongToLong(integers.get(i)));
      }
    } else {
      BytesColumn texts = (BytesColumn) values;
      ArrowBuf bytes = texts.bytes();
      for (int i = 0; i < texts.count(); i++) {
        long hash = HASHER.hashBytesToLong(bytes, texts.offset(i), texts.length(i), ARROW);
        add(words, blocks, hash);
      }
    }
    return IntBuffer.wrap(words);
  }

  private static void add(int[] words, int blocks, long hash) {
    int first = BloomFilter.block(hash, blocks) * BloomFilter.BLOCK_WORDS;
    for (int word = 0; word < BloomFilter.BLOCK_WORDS; word++) {
      words[first + word] |= BloomFilter.bit(hash, word);
    }
  }
}
