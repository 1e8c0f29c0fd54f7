package io.firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.firn.catalog.Offsets.Gap;
import io.firn.catalog.Offsets.Position;
import io.firn.catalog.Offsets.TopicPartition;
import io.firn.catalog.Progress.OffsetsAdvanced.Advance;
import io.firn.core.ErrorCode;
import io.firn.core.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetsTest extends CatalogFixture {
  private static final TableName PIPE = TableName.of("pipe");
  private static final TopicPartition FIRST = new TopicPartition("topic", 0);
  private static final TopicPartition SECOND = new TopicPartition("topic", 1);

  @Test
  void offsetsCommitWithOrWithoutRows() {
    Offsets.Ownership owned =
        catalog.offsets().take(table, PIPE, List.of(FIRST, SECOND)).get(FIRST);
    assertThat(owned.position()).isEmpty();
    apply(commit(List.of(inline(1, 5)), List.of(), new Advance(FIRST, owned.epoch(), at(5))));
    apply(commit(List.of(), List.of(), new Advance(FIRST, owned.epoch(), at(1L << 40))));

    assertThat(contents()).containsExactly("1..5");
    assertThat(catalog.offsets().positions(table, PIPE)).isEqualTo(Map.of(FIRST, at(1L << 40)));
    assertThat(catalog.offsets().positions(table, TableName.of("other"))).isEmpty();
    assertThat(catalog.offsets().take(table, PIPE, List.of(FIRST)))
        .isEqualTo(
            Map.of(FIRST, new Offsets.Ownership(owned.epoch() + 1, Optional.of(at(1L << 40)))));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFormerOwnerChangesNothing(boolean sought) {
    Advance kept = new Advance(FIRST, take(FIRST), at(5));
    Advance lost = new Advance(SECOND, take(SECOND), at(5));
    Commit applied =
        commit(List.of(inline(1, 1)), List.of(), new Advance(SECOND, lost.epoch(), at(1)));
    apply(applied);
    Offsets other = anotherProcess().offsets();
    if (sought) {
      other.seek(table, PIPE, Map.of(SECOND, at(0)));
    } else {
      other.take(table, PIPE, List.of(SECOND));
    }

    assertRefused(
        commit(List.of(inline(2, 5)), List.of(gap(0)), kept, lost),
        CommitOutcome.Reason.STALE_PROGRESS);
    apply(applied);
    assertThat(contents()).containsExactly("1..1");
    assertThat(other.positions(table, PIPE)).isEqualTo(Map.of(SECOND, at(sought ? 0 : 1)));
    assertThat(other.gaps(table, PIPE)).isEmpty();
    apply(commit(List.of(), List.of(), kept));
  }

  @Test
  void theLatestGapsAreShownAndAllGoesWithTheTable() {
    List<Gap> gaps = IntStream.range(0, 105).mapToObj(this::gap).toList();
    apply(commit(List.of(), gaps, new Advance(FIRST, take(FIRST), at(200))));
    assertThat(catalog.offsets().gaps(table, PIPE)).isEqualTo(gaps.subList(5, 105));

    Table replacement = catalog.tables().replace(table.name(), Table.Declaration.INFERRED);
    assertThat(catalog.offsets().positions(replacement, PIPE)).isEmpty();
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> take(FIRST));
    catalog.upkeep().collectRetired();
    assertThat(count("offsets") + count("offset_gaps")).isZero();
  }

  private long take(TopicPartition partition) {
    return catalog.offsets().take(table, PIPE, List.of(partition)).get(partition).epoch();
  }

  private Gap gap(int from) {
    return new Gap(FIRST, from, from + 1L, AWKWARD, clock.instant());
  }

  private static Position at(long next) {
    return new Position(AWKWARD, next);
  }

  private Commit commit(List<NewPartition> added, List<Gap> gaps, Advance... advances) {
    Progress progress = new Progress.OffsetsAdvanced(PIPE, List.of(advances), gaps);
    return new Commit.Append(
        UUID.randomUUID(), table, added, Map.of(), List.of(), List.of(progress));
  }
}
