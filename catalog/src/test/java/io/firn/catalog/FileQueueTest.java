package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.FileQueue.Backlog;
import io.firn.catalog.FileQueue.Claimed;
import io.firn.core.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileQueueTest extends CatalogFixture {
  private static final TableName PIPE = TableName.of("pipe");
  private static final Backlog EMPTY = new Backlog(0, Optional.empty(), Optional.empty());

  private FileQueue queue;

  @BeforeEach
  void openQueue() {
    queue = catalog.fileQueue();
  }

  @Test
  void filesWaitOnceAndAreClaimedOldestFirst() {
    Instant first = clock.instant();
    queue.add(PIPE, List.of("z", AWKWARD, AWKWARD));
    queue.add(TableName.of("other"), List.of("z"));
    clock.advance(Duration.ofSeconds(1));
    queue.add(TableName.of("PIPE"), List.of("a", "z"));
    assertThat(queue.backlog(PIPE)).isEqualTo(new Backlog(3, Optional.of(first), Optional.empty()));

    List<Claimed> claimed = new ArrayList<>(queue.claim(PIPE, 2));
    assertThat(claimed).extracting(Claimed::path).containsExactlyInAnyOrder("z", AWKWARD);
    claimed.addAll(queue.claim(PIPE, 2));
    assertThat(queue.claim(PIPE, 2)).isEmpty();
    assertThat(queue.backlog(PIPE)).isEqualTo(new Backlog(3, Optional.empty(), Optional.empty()));

    queue.finish(PIPE, claimed);
    assertThat(queue.backlog(PIPE)).isEqualTo(EMPTY);
    assertThat(queue.backlog(TableName.of("other")).files()).isOne();
  }

  @Test
  void aFailedFileWaitsUntilItIsDueOrAddedAgain() {
    queue.add(PIPE, List.of("a"));
    Instant due = clock.instant().plusSeconds(60);
    queue.putBack(PIPE, claimOne(), due, Optional.of(AWKWARD));
    assertThat(queue.claim(PIPE, 1)).isEmpty();
    assertThat(queue.backlog(PIPE))
        .isEqualTo(new Backlog(1, Optional.of(due), Optional.of(AWKWARD)));

    clock.advance(Duration.ofSeconds(60));
    queue.putBack(PIPE, claimOne(), due.plusSeconds(60), Optional.empty());
    queue.add(PIPE, List.of("a"));
    assertThat(claimOne().attempts()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileAddedDuringItsClaimComesAgain(boolean finished) {
    queue.add(PIPE, List.of("a"));
    Claimed first = claimOne();
    queue.add(PIPE, List.of("a"));
    assertThat(queue.claim(PIPE, 1)).isEmpty();
    if (finished) {
      queue.finish(PIPE, List.of(first));
    } else {
      queue.putBack(PIPE, first, clock.instant().plusSeconds(60), Optional.of("failed"));
    }
    assertThat(claimOne().generation()).isGreaterThan(first.generation());
  }

  @Test
  void claimsEndWithTheLeaseAndTheRevokedServerCarriesOn() {
    queue.add(PIPE, List.of("a"));
    Claimed stale = claimOne();
    SqlCatalog other = anotherProcess();
    assertThat(other.fileQueue().claim(PIPE, 1)).isEmpty();

    clock.advance(Leases.PATIENCE.plusSeconds(1));
    other.upkeep().collectAbandoned();
    assertThat(other.fileQueue().claim(PIPE, 1)).containsExactly(stale);
    queue.putBack(PIPE, stale, clock.instant(), Optional.empty());
    assertThat(queue.claim(PIPE, 1)).isEmpty();

    other.close();
    assertThat(claimOne()).isEqualTo(stale);
  }

  @Test
  void twoServersShareTenThousandFilesWithoutOverlap() {
    List<String> paths =
        IntStream.range(0, 10_000).mapToObj("2024/05/01/part-%d.json"::formatted).toList();
    FileQueue other = anotherProcess().fileQueue();
    queue.add(PIPE, paths);
    CompletableFuture<List<String>> theirs = CompletableFuture.supplyAsync(() -> drain(other));
    List<String> all = drain(queue);
    all.addAll(theirs.join());

    assertThat(all.stream().sorted().toList()).isEqualTo(paths.stream().sorted().toList());
    assertThat(queue.backlog(PIPE)).isEqualTo(EMPTY);
  }

  private static List<String> drain(FileQueue queue) {
    List<String> paths = new ArrayList<>();
    for (List<Claimed> some = queue.claim(PIPE, 500);
        !some.isEmpty();
        some = queue.claim(PIPE, 500)) {
      some.forEach(file -> paths.add(file.path()));
      queue.finish(PIPE, some);
    }
    return paths;
  }

  private Claimed claimOne() {
    List<Claimed> claimed = queue.claim(PIPE, 10);
    assertThat(claimed).hasSize(1);
    return claimed.get(0);
  }
}
