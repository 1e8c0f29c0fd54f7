package io.firn.server.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One sequence of records, numbered from 0.
 *
 * @param ordered whether its records become visible in the order of their numbers
 * @param issued how many numbers have been handed out
 * @param acknowledged how many of the first records the server has promised are visible
 */
record Lane(String name, boolean ordered, AtomicInteger issued, AtomicInteger acknowledged) {
  Lane(String name, boolean ordered) {
    this(name, ordered, new AtomicInteger(), new AtomicInteger());
  }

  /** The next records as NDJSON, about 170 bytes each. */
  String next(int count) {
    int from = issued.getAndAdd(count);
    return IntStream.range(from, from + count)
        .mapToObj(
            id -> "{\"lane\":\"%s\",\"id\":%d,\"noise\":\"%s\"}\n".formatted(name, id, noise(id)))
        .collect(Collectors.joining());
  }

  /** Compresses badly, and shows a value that has moved to another row. */
  String noise(int id) {
    return "x" + Hashing.sha512().hashString(name + id, UTF_8);
  }
}
