package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.CommitOutcome.Reason;
import io.firn.core.ErrorCode;
import io.firn.core.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CommitTest extends CatalogFixture {
  @Test
  void aResubmittedCommitIsAppliedOnceWhateverHappenedSince() {
    Commit commit =
        append(newLoad(), RejectSet.NONE, new Progress.FileSeen("f", 0, "s", Optional.empty()));
    CommitOutcome first = catalog.writes().commit(commit);
    apply(append(table, inline(2, 2)));

    assertThat(catalog.writes().commit(commit))
        .isEqualTo(first)
        .isEqualTo(new CommitOutcome.Applied(1));
    assertThat(contents()).containsExactly("1..1", "2..2");

    clock.advance(Duration.ofHours(1));
    anotherProcess().upkeep().collectAbandoned();
    assertThat(catalog.writes().commit(commit)).as("after revocation").isEqualTo(first);
    catalog.tables().drop(table.name());
    assertThat(catalog.writes().commit(commit)).as("after a drop").isEqualTo(first);
  }

  @Test
  void aFailedTransactionLeavesNothingAndCanBeRepeated() {
    Commit commit =
        append(newLoad(), RejectSet.NONE, new Progress.FileSeen("f", 0, "s", Optional.empty()));
    renameTable("loads", "broken");
    assertThat(catalog.writes().commit(commit)).isInstanceOf(CommitOutcome.Unknown.class);
    assertThat(contents()).isEmpty();
    assertFails(ErrorCode.CATALOG_UNAVAILABLE, this::loads);

    renameTable("broken", "loads");
    apply(commit);
    assertThat(contents()).containsExactly("1..1");
  }

  @Test
  void commitIdsExpireUnlessTheirOutcomeIsInDoubt() {
    Commit doubted = append(table, inline(1, 1));
    apply(doubted);
    apply(append(table, inline(2, 2)));
    renameTable("commits", "broken");
    assertThat(catalog.writes().commit(doubted)).isInstanceOf(CommitOutcome.Unknown.class);
    renameTable("broken", "commits");

    clock.advance(Duration.ofDays(30));
    catalog.upkeep().collectAbandoned();

    assertThat(count("commits")).isOne();
    apply(doubted);
    assertThat(contents()).containsExactly("1..1", "2..2");
  }

  @Test
  void aRewriteKeepsTheOrderAndNeedsAllItsInputs() {
    apply(append(table, inline(1, 2), inline(3, 6), inline(7, 7)));
    List<Partition> original = partitions();
    apply(rewrite(table, original.subList(1, 2), stored(3, 4), stored(5, 6)));
    apply(rewrite(table, partitions().subList(1, 2), inline(3, 4)));

    assertRefused(rewrite(table, original, inline(1, 7)), Reason.INPUT_GONE);
    assertRefused(
        rewrite(catalog.tables().create(TableName.of("other")), partitions(), inline(1, 7)),
        Reason.INPUT_GONE);
    assertThat(contents()).containsExactly("1..2", "3..4", "5..6", "7..7");
  }

  @Test
  void ofWritersRacingForEachFileOneWins() throws Exception {
    int files = 20;
    List<Catalog> writers = List.of(catalog, catalog, anotherProcess(), anotherProcess());
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Callable<CommitOutcome>> attempts = new ArrayList<>();
    for (int file = 0; file < files; file++) {
      for (Catalog writer : writers) {
        Commit commit =
            append(
                newLoad(),
                RejectSet.NONE,
                new Progress.FileSeen("f" + file, 0, "", Optional.empty()));
        attempts.add(() -> writer.writes().commit(commit));
      }
    }
    List<Long> versions = new ArrayList<>();
    for (Future<CommitOutcome> outcome : threads.invokeAll(attempts)) {
      if (outcome.get() instanceof CommitOutcome.Applied applied) {
        versions.add(applied.tableVersion());
      } else {
        assertThat(outcome.get()).isEqualTo(new CommitOutcome.Refused(Reason.STALE_PROGRESS));
      }
    }
    threads.shutdown();

    assertThat(versions)
        .containsExactlyInAnyOrderElementsOf(LongStream.rangeClosed(1, files).boxed().toList());
    assertThat(loads()).hasSize(files);
    assertThat(contents()).hasSize(files);
  }

  @Test
  void aRevokedWriterIsRefusedAndThenCarriesOnUnderANewLease() {
    Commit late = append(table, stored(1, 1));
    catalog.writes().beginLoad(table, newLoad().origin());
    clock.advance(Leases.PATIENCE.plusSeconds(1));
    anotherProcess().upkeep().collectAbandoned();

    assertThat(store.list("")).isEmpty();
    assertThat(loads()).isEmpty();
    assertRefused(late, Reason.LEASE_REVOKED);
    assertRefused(late, Reason.LEASE_REVOKED);
    apply(append(table, stored(2, 2)));
    assertThat(contents()).containsExactly("2..2");
  }

  @Test
  void aLoneServerSurvivesALongSleep() {
    Commit commit = append(table, stored(1, 1));
    clock.advance(Duration.ofDays(3));
    catalog.upkeep().collectAbandoned();

    apply(commit);
    assertThat(contents()).containsExactly("1..1");
  }

  @Test
  void loadIdsNeverOverlap() {
    long first = catalog.writes().nextLoadIds(9_999);
    long others = anotherProcess().writes().nextLoadIds(50_000);
    long second = catalog.writes().nextLoadIds(2);

    assertThat(others).isGreaterThanOrEqualTo(first + 9_999);
    assertThat(second).isGreaterThanOrEqualTo(others + 50_000);
  }

  private void renameTable(String from, String to) {
    database.change(handle -> handle.execute("ALTER TABLE " + from + " RENAME TO " + to));
  }
}
