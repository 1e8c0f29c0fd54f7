package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.Bounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Two processes append, rewrite, read, drop, collect and restart in random order. */
class ModelTest extends CatalogFixture {
  private static final int STEPS = 500;

  private record Reading(Catalog process, Snapshot snapshot, List<String> expected) {}

  private final List<SqlCatalog> processes = new ArrayList<>();
  private final List<Reading> readings = new ArrayList<>();
  private final List<String> model = new ArrayList<>();
  private long nextRow;

  @Test
  void everySnapshotReadsWhatTheModelHeldAndNoFileLeaks() {
    long seed = Long.getLong("firn.seed", 1);
    System.out.println("firn.seed=" + seed);
    Random random = new Random(seed);
    processes.addAll(List.of(catalog, anotherProcess()));
    for (int step = 0; step < STEPS; step++) {
      step(random);
    }

    List.copyOf(readings).forEach(this::finish);
    processes.forEach(Catalog::close);
    catalog = anotherProcess();
    catalog.upkeep().collectAbandoned();
    assertThat(catalog.upkeep().collectRetired()).isFalse();
    assertThat(contents()).isEqualTo(model);
    assertThat(count("partition_contents")).isEqualTo(model.size());
    assertThat(store.list(""))
        .containsExactlyInAnyOrderElementsOf(
            partitions().stream().flatMap(each -> each.objectKey().stream()).toList());
  }

  private void step(Random random) {
    int which = random.nextInt(processes.size());
    catalog = processes.get(which);
    int dice = random.nextInt(100);
    if (dice < 30) {
      long first = nextRow;
      nextRow += 1 + random.nextInt(3);
      Commit commit = append(table, partition(random, first, nextRow - 1));
      IntStream.rangeClosed(0, random.nextInt(2)).forEach(attempt -> apply(commit));
      model.add(first + ".." + (nextRow - 1));
    } else if (dice < 45 && !model.isEmpty()) {
      merge(random);
    } else if (dice < 57) {
      readings.add(new Reading(catalog, catalog.tables().snapshot(table), List.copyOf(model)));
    } else if (dice < 72 && !readings.isEmpty()) {
      finish(readings.get(random.nextInt(readings.size())));
    } else if (dice < 83) {
      catalog.leases().heartbeat();
    } else if (dice < 94) {
      catalog.upkeep().collectRetired();
      catalog.upkeep().collectAbandoned();
    } else if (dice < 96) {
      stored(0, 0);
    } else if (dice < 98) {
      table = catalog.tables().replace(table.name(), Table.Declaration.INFERRED);
      model.clear();
    } else {
      readings.stream()
          .filter(reading -> reading.process().equals(catalog))
          .toList()
          .forEach(this::finish);
      catalog.close();
      processes.set(which, anotherProcess());
    }
  }

  private void merge(Random random) {
    int from = random.nextInt(model.size());
    int to = Math.min(model.size(), from + 1 + random.nextInt(3));
    List<Partition> inputs = partitions().subList(from, to);
    long first = ((Bounds.Longs) inputs.get(0).zones().column(ROW).bounds()).min();
    long last = first + inputs.stream().mapToLong(input -> input.zones().rows()).sum() - 1;
    apply(rewrite(table, inputs, partition(random, first, last)));
    assertRefused(rewrite(table, inputs, inline(first, last)), CommitOutcome.Reason.INPUT_GONE);
    model.subList(from, to).clear();
    model.add(from, first + ".." + last);
  }

  private NewPartition partition(Random random, long first, long last) {
    return random.nextBoolean() ? inline(first, last) : stored(first, last);
  }

  private void finish(Reading reading) {
    assertThat(contents(reading.snapshot())).isEqualTo(reading.expected());
    reading.snapshot().close();
    readings.remove(reading);
  }
}
