package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.CommitOutcome.Reason;
import io.firn.core.Reject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest extends CatalogFixture {
  @Test
  void aFileKeepsEveryContentAndRefusesAStaleRevision() {
    String url = AWKWARD.repeat(1000);
    LoadedContent first =
        new LoadedContent(1, OptionalLong.empty(), "values", 10, Long.MIN_VALUE, -1);
    LoadedContent grown =
        new LoadedContent(2, OptionalLong.of(1), "values", 20, Long.MAX_VALUE, -1);
    apply(
        append(
            newLoad(),
            RejectSet.NONE,
            new Progress.FileSeen(url, 0, "one", Optional.of(first)),
            new Progress.FileSeen(url, 1, "two", Optional.of(grown)),
            new Progress.FileSeen("failed", 0, "", Optional.empty())));
    apply(
        append(
            newLoad(), RejectSet.NONE, new Progress.FileSeen(url, 2, AWKWARD, Optional.empty())));

    for (long revision : List.of(0L, 2L, 4L)) {
      assertRefused(
          append(
              newLoad(),
              RejectSet.NONE,
              new Progress.FileSeen("new", 0, "", Optional.empty()),
              new Progress.FileSeen(url, revision, "", Optional.empty())),
          Reason.STALE_PROGRESS);
    }
    List<String> urls =
        new ArrayList<>(IntStream.range(0, 1200).mapToObj(n -> "unseen" + n).toList());
    urls.addAll(List.of(url, "failed", "new", url));
    assertThat(catalog.ledger().files(table, urls))
        .isEqualTo(
            Map.of(
                url,
                new Ledger.FileEntry(3, AWKWARD, List.of(first, grown)),
                "failed",
                new Ledger.FileEntry(1, "", List.of())));
    assertThat(
            catalog
                .ledger()
                .files(catalog.tables().replace(table.name(), Table.Declaration.INFERRED), urls))
        .isEmpty();
  }

  @Test
  void anIdempotencyKeyHoldsForSevenDays() {
    Load load = newLoad();
    List<Reject> rejects = rejects(150, "x");
    apply(request(load, new RejectSet(rejects, List.of())));
    clock.advance(Duration.ofDays(7));
    catalog.upkeep().collectAbandoned();

    assertThat(catalog.ledger().answer(table, AWKWARD))
        .contains(new Ledger.Answer("hash", load, rejects.subList(0, 100)));
    assertThat(catalog.ledger().answer(table, "another")).isEmpty();
    assertRefused(request(newLoad(), RejectSet.NONE), Reason.STALE_PROGRESS);

    clock.advance(Duration.ofSeconds(1));
    assertThat(catalog.ledger().answer(table, AWKWARD)).isEmpty();
    apply(request(newLoad(), RejectSet.NONE));

    clock.advance(Duration.ofDays(8));
    catalog.upkeep().collectAbandoned();
    assertThat(count("answered_requests")).isZero();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "as many as fit, 1000, 1, 1000",
    "one too many, 1001, 1, 1000",
    "far too many, 30000, 1, 1000",
    "too much text, 5, 400000, 2",
    "a huge first record, 2, 3000000, 0"
  })
  void rejectsComeBackInOrderFromWhereverTheyWent(String why, int count, int length, int inline) {
    List<Reject> rejects = rejects(count, "x".repeat(length));
    RejectCollector collector = catalog.writes().newRejectCollector(table);
    rejects.forEach(collector::add);
    RejectSet set = collector.finish();
    Load load = newLoad();
    apply(append(load, set));

    assertThat(set.inline()).as(why).hasSize(inline);
    assertThat(store.list("")).isEqualTo(set.objectKeys()).hasSize(inline == count ? 0 : 1);
    AtomicLong number = new AtomicLong();
    List<History.RejectedRecord> read = new ArrayList<>();
    catalog.history().rejects(table, read::add);
    assertThat(read)
        .isEqualTo(
            rejects.stream()
                .map(
                    reject ->
                        new History.RejectedRecord(
                            load, number.incrementAndGet(), reject, Optional.empty()))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void discardedRejectsLeaveNoObject(boolean finished) {
    RejectCollector collector = catalog.writes().newRejectCollector(table);
    rejects(2000, "x").forEach(collector::add);
    if (finished) {
      collector.finish();
    }
    assertThat(store.list("")).hasSize(1);

    collector.discard();
    assertThat(store.list("")).isEmpty();
  }

  @Test
  void historyShowsRunningLoadsAmongFinishedOnes() {
    Load abandoned = newLoad();
    Load running = newLoad();
    List<Load> finished = Stream.generate(this::newLoad).limit(2000).toList();
    Stream.of(abandoned, running, finished.get(0))
        .forEach(load -> catalog.writes().beginLoad(table, load.origin()));
    catalog.writes().abandonLoad(abandoned.origin().loadId());
    apply(
        new Commit.Append(
            UUID.randomUUID(),
            table,
            List.of(),
            Map.of(),
            finished.stream().map(load -> new Commit.FinishedLoad(load, RejectSet.NONE)).toList(),
            List.of()));

    List<Load> loads = loads();
    assertThat(loads.get(0))
        .isEqualTo(
            new Load(
                running.origin(),
                Load.Status.LOAD_IN_PROGRESS,
                Load.Change.NEW,
                Optional.empty(),
                0,
                0,
                0,
                Optional.empty(),
                Optional.empty(),
                Optional.empty()));
    assertThat(loads.subList(1, loads.size())).isEqualTo(finished);
  }

  private Commit request(Load load, RejectSet rejects) {
    return append(
        load, rejects, new Progress.RequestAnswered(AWKWARD, "hash", load.origin().loadId()));
  }

  private static List<Reject> rejects(int count, String record) {
    return IntStream.range(0, count)
        .mapToObj(line -> new Reject(line, 7, AWKWARD, record + "\0"))
        .toList();
  }
}
