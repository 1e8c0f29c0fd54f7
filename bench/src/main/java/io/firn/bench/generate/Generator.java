package io.firn.bench.generate;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * The generated data sets, as time-ordered NDJSON. The bytes depend on the seed alone, so a smaller
 * file is a prefix of a larger one.
 */
public enum Generator {
  /** Deep polymorphic events with more than 600 paths. */
  EVENTS(Events::record),
  /** Social posts with escapes and emoji. */
  POSTS(Posts::record),
  /** Logs whose shape changes in runs. */
  LOGS(Logs::record),
  /** Short flat records. */
  TRIPS(Trips::record),
  /** Orders, each with an array of objects. */
  ORDERS(Regular::order),
  /** Measurements with all the digits of a double. */
  READINGS(Regular::reading),
  /** Records that are mostly one long text. */
  ARTICLES(Regular::article);

  private static final int BLOCK_RECORDS = 1024;
  private static final int MILLIS_PER_RECORD = 40;
  private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

  @SuppressWarnings("ImmutableEnumChecker") // a reference to a static method
  private final Supplier<Value> shape;

  Generator(Supplier<Value> shape) {
    this.shape = shape;
  }

  /** Writes whole records until there are at least this many bytes, and returns their number. */
  public long write(long seed, long bytes, OutputStream output) throws IOException {
    return write(seed, bytes, Long.MAX_VALUE, output);
  }

  /** Writes at least this many records, and returns their number. */
  public long writeRecords(long seed, long records, OutputStream output) throws IOException {
    return write(seed, Long.MAX_VALUE, records, output);
  }

  private long write(long seed, long bytes, long enough, OutputStream output) throws IOException {
    Value value = shape.get();
    int ahead = 4 * Runtime.getRuntime().availableProcessors();
    ExecutorService threads = Executors.newWorkStealingPool();
    try {
      Queue<CompletableFuture<byte[]>> blocks = new ArrayDeque<>();
      long started = 0;
      long records = 0;
      for (long left = bytes; left > 0 && records < enough; ) {
        while (blocks.size() < ahead) {
          long number = started++;
          blocks.add(CompletableFuture.supplyAsync(() -> block(value, seed, number), threads));
        }
        byte[] block = blocks.remove().join();
        int length = block.length;
        if (length <= left) {
          records += BLOCK_RECORDS;
        } else {
          for (length = 0; length < left; records++) {
            length = endOfLine(block, length);
          }
        }
        output.write(block, 0, length);
        left -= length;
      }
      return records;
    } finally {
      threads.shutdownNow();
    }
  }

  private static int endOfLine(byte[] block, int start) {
    int position = start;
    while (block[position] != '\n') {
      position++;
    }
    return position + 1;
  }

  private static byte[] block(Value value, long seed, long number) {
    SplittableRandom random = Draw.randomFor(~seed, number);
    ByteArrayOutputStream block = new ByteArrayOutputStream(BLOCK_RECORDS * 1024);
    try (JsonGenerator json = JSON.createGenerator(block)) {
      for (long record = number * BLOCK_RECORDS; record < (number + 1) * BLOCK_RECORDS; record++) {
        long millis =
            Values.START_MILLIS + record * MILLIS_PER_RECORD + random.nextInt(MILLIS_PER_RECORD);
        value.write(new Draw(random, seed, record, millis), json);
        json.writeRaw('\n');
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return block.toByteArray();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
