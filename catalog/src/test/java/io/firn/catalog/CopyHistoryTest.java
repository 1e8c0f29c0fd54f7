package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.core.Reject;
import io.firn.core.RowOrigin;
import io.firn.core.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CopyHistoryTest extends CatalogFixture {
  private static final TableName PIPE = TableName.of("Pipe");

  @Test
  void copiesAreFoundByTheTimeTheyFinished() {
    List<Load> recent = new ArrayList<>(List.of(load(Load.Status.LOADED, "slow", 10)));
    Load old = load(Load.Status.LOADED, "old", 9);
    Load request = load(Load.Status.LOADED, null, 10);
    IntStream.range(0, 1500).forEach(n -> recent.add(load(Load.Status.LOAD_FAILED, "f" + n, 11)));
    commit(List.of(old, request));
    commit(recent);
    RowOrigin running = new RowOrigin(catalog.writes().nextLoadIds(1), 0, "running");
    catalog.writes().beginLoad(table, running);

    assertThat(copiesSince(10)).hasSize(recent.size() + 1).startsWith(recent.toArray(Load[]::new));
    assertThat(copiesSince(12)).extracting(Load::origin).containsExactly(running);
  }

  @Test
  void aPipesLatestLoadIsTheLastThatDidNotFail() {
    assertThat(catalog.history().latestLoad(table, PIPE)).isEmpty();
    Load last = load(Load.Status.PARTIALLY_LOADED, "b", 2);
    commit(List.of(load(Load.Status.LOADED, "a", 1)));
    commit(List.of(last, load(Load.Status.LOAD_FAILED, "c", 3)));

    assertThat(catalog.history().latestLoad(table, PIPE.folded())).contains(last);
    assertThat(catalog.history().latestLoad(table, TableName.of("other"))).isEmpty();
  }

  @Test
  void aLoadsFirstRejectIsFound() {
    List<Reject> rejects =
        List.of(new Reject(3, 1, "first", AWKWARD), new Reject(4, 1, "second", ""));
    Load load = newLoad();
    apply(append(load, new RejectSet(rejects, List.of())));

    assertThat(catalog.history().firstReject(table, load.origin().loadId()))
        .contains(rejects.get(0));
    assertThat(catalog.history().firstReject(table, load.origin().loadId() + 1)).isEmpty();
  }

  private List<Load> copiesSince(long second) {
    List<Load> loads = new ArrayList<>();
    catalog.history().copiesSince(table, Instant.ofEpochSecond(second), loads::add);
    return loads;
  }

  private Load load(Load.Status status, @Nullable String file, long finishedSecond) {
    return new Load(
        new RowOrigin(catalog.writes().nextLoadIds(1), 0, file),
        status,
        Load.Change.NEW,
        Optional.of(Instant.ofEpochSecond(finishedSecond)),
        1,
        1,
        0,
        Optional.empty(),
        Optional.empty(),
        Optional.ofNullable(file)
            .map(name -> new Load.Staged(AWKWARD, Optional.of(PIPE), 1L << 40)));
  }

  private void commit(List<Load> loads) {

    List<Commit.FinishedLoad> finished =
        loads.stream().map(load -> new Commit.FinishedLoad(load, RejectSet.NONE)).toList();
    apply(new Commit.Append(UUID.randomUUID(), table, List.of(), Map.of(), finished, List.of()));
  }
}
